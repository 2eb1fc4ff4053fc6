"""Extraction for Python programs, in one process or several. It needs no database and no Django."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import tee
from multiprocessing import get_context
from typing import Any

from common.batches import in_batches
from common.errors import InputError
from corpus.readers.keywords import move_keyword_line
from corpus.readers.record import Record, join_text
from extraction.methods import DEFAULT_METHOD, Method, Result, Settings, get_method

_BODY_START = len(join_text("", "", ""))

RECORDS_A_BATCH = 8
_worker: dict[str, Callable[[], Callable[[Record], Result]]] = {}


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


def _start_worker(name: str, settings: Settings, model: bytes | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The model loads with the first batch. An error there reaches the caller; one here would not.
    _worker["extractor"] = cache(partial(get_method(name).extractor, settings, model))


def _extract_batch(records: list[Record]) -> list[Result]:
    return list(map(_worker["extractor"](), records))


def extract_in_parallel(
    method: Method, records: Iterable[Record], settings: Settings, model: bytes | None, jobs: int
) -> Iterator[Result]:
    """Reads only a few batches ahead, so memory does not grow with the input."""
    pending: deque[Future[list[Result]]] = deque()
    # A forked child can hang on the thread pools that numerical libraries have started.
    pool = ProcessPoolExecutor(
        jobs, get_context("spawn"), _start_worker, (method.name, settings, model)
    )
    try:
        for batch in in_batches(records, RECORDS_A_BATCH):
            pending.append(pool.submit(_extract_batch, batch))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
