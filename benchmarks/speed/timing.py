"""Timing one use of a feature, and refusing to time a failure."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple, TypeVar

import psutil

T = TypeVar("T")
SAMPLING_SECONDS = 0.05


class Timing(NamedTuple):
    seconds: float
    peak_mb: float
    rise_mb: float | None = None
    """For a process that was there before, and holds what earlier work left in it."""


class WrongAnswer(Exception):
    pass


def expect(condition: object, complaint: str) -> None:
    if not condition:
        raise WrongAnswer(complaint)


def resident_mb(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        return process.memory_info().rss / 2**20
    return 0


def timed(action: Callable[[], T], processes: Iterable[psutil.Process]) -> tuple[T, Timing]:
    """Other processes do the work. The memory is that of the largest of them."""
    samples, done = {each: [resident_mb(each)] for each in processes}, threading.Event()

    def sample() -> None:
        is_last = False
        while not is_last:
            is_last = done.wait(SAMPLING_SECONDS)
            for process, own in samples.items():
                own.append(resident_mb(process))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        started = time.perf_counter()
        result = action()
        seconds = time.perf_counter() - started
    finally:
        done.set()
        sampler.join()
    rise = max(max(own) - own[0] for own in samples.values())
    return result, Timing(seconds, max(map(max, samples.values())), rise)
