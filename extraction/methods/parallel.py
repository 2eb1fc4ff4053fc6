"""A method in several processes. The results are those of one process, in the same order."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

from corpus.batches import in_batches
from corpus.readers.record import Record
from extraction.methods import Method, Result, Settings, get_method

BATCH = 8
_worker: dict[str, Callable[[], Callable[[Record], Result]]] = {}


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
        for batch in in_batches(records, BATCH):
            pending.append(pool.submit(_extract_batch, batch))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
