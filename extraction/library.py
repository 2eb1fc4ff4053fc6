"""Extraction for Python programs. It needs no database and no Django."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee
from typing import Any

from corpus.errors import InputError
from corpus.readers.keywords import move_keyword_line
from corpus.readers.record import Record, join_text
from extraction.methods import DEFAULT_METHOD, Result, Settings, get_method

_BODY_START = len(join_text("", "", ""))


def extract(text: str | Record, method: str = DEFAULT_METHOD, **settings: Any) -> Result:
    """The keyphrases of one text, best first. `settings` are the fields of `Settings`.

    Spans are offsets into the string, or into `Record.text`.
    """
    return next(extract_all([text], method, **settings))


def extract_all(
    texts: Iterable[str | Record], method: str = DEFAULT_METHOD, **settings: Any
) -> Iterator[Result]:
    """A result for each text. A method that learns from a collection is fitted on these texts."""
    if isinstance(texts, str):
        raise InputError("extract_all takes a list of texts. For one text, call extract.")
    chosen, options = get_method(method), Settings.from_dict(settings)
    given, again = tee(texts)
    records: Iterable[Record] = map(_as_record, again)
    model = None
    if chosen.needs_fit(options):
        records = list(records)
        model = chosen.fit(records, options, [record.keyphrases for record in records])
    return map(_with_own_offsets, chosen.extract(records, options, model), given)


def _as_record(text: str | Record) -> Record:
    """The keyword line is blanked out, not cut, so that offsets still fit the caller's text."""
    if not isinstance(text, str | Record):
        raise InputError(f"A text must be a str or a Record, not {type(text).__name__}.")
    record = Record(body=text) if isinstance(text, str) else text
    moved = replace(record, keyword_line="")
    move_keyword_line(moved)
    rest, place = record.abstract + record.body, 0
    for line in moved.keyword_line.splitlines():
        before, found, after = rest[place:].partition(line or "\n")
        if found:
            rest = rest[:place] + before + "\n" * len(found) + after
            place += len(before)
    cut = len(record.abstract)
    return replace(moved, abstract=rest[:cut], body=rest[cut:])


def _with_own_offsets(result: Result, text: str | Record) -> Result:
    if isinstance(text, Record):
        return result
    keyphrases = [
        replace(k, spans=tuple((start - _BODY_START, end - _BODY_START) for start, end in k.spans))
        for k in result
    ]
    return replace(result, keyphrases=keyphrases)
