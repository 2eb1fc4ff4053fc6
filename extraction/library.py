"""Extraction for Python programs. It needs no database and no Django."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from corpus.errors import InputError
from corpus.readers.keywords import move_keyword_line
from corpus.readers.record import Record
from extraction.methods import DEFAULT_METHOD, Result, Settings, get_method


def extract(
    text: str | Record, *, title: str = "", method: str = DEFAULT_METHOD, **settings: Any
) -> Result:
    """The keyphrases of one text, best first. `settings` are the fields of `Settings`."""
    record = _as_record(text)
    return next(extract_all([replace(record, title=title or record.title)], method, **settings))


def extract_all(
    texts: Iterable[str | Record], method: str = DEFAULT_METHOD, **settings: Any
) -> Iterator[Result]:
    """A result for each text. A method that learns from a collection is fitted on these texts."""
    if isinstance(texts, str):
        raise InputError("extract_all takes a list of texts. For one text, call extract.")
    chosen, options = get_method(method), Settings.from_dict(settings)
    records: Iterable[Record] = (_without_keyword_line(_as_record(text)) for text in texts)
    model = None
    if chosen.needs_fit(options):
        records = list(records)
        model = chosen.fit(records, options, [record.keyphrases for record in records])
    return chosen.extract(records, options, model)


def _as_record(text: str | Record) -> Record:
    if not isinstance(text, str | Record):
        raise InputError(f"A text must be a str or a Record, not {type(text).__name__}.")
    return Record(body=text) if isinstance(text, str) else text


def _without_keyword_line(record: Record) -> Record:
    copy = replace(record, keyphrases=list(record.keyphrases))
    move_keyword_line(copy)
    return copy
