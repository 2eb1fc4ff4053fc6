"""Turning a case into a row: its first use, its usual time at two sizes, and its peers' times."""

import json
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from multiprocessing import get_context
from unittest.mock import patch

import numpy as np

from benchmarks.peers import PEER
from benchmarks.speed.bench import Bench
from benchmarks.speed.case import Case, Use, expect_filled
from benchmarks.speed.timing import Timing

GROWTH = 10
MOST_REPEATS = 9
REPEATING_SECONDS = 1.5
TAIL_REPEATS = 40


@dataclass(frozen=True)
class Plan:
    size: int | None = None
    """Replaces each input's own large size."""
    tail: bool = False
    """The 95th percentile of many uses, in place of the median of a few."""


@dataclass
class Row:
    case: Case
    size: int
    first: Timing
    small: Timing
    large: Timing | None = None
    peer_seconds: dict[str, float] = field(default_factory=dict)


def usual(time_once: Callable[[], Timing], plan: Plan) -> Timing:
    timings = [time_once()]
    while len(timings) < (TAIL_REPEATS if plan.tail else MOST_REPEATS):
        if not plan.tail and sum(each.seconds for each in timings) > REPEATING_SECONDS:
            break
        timings.append(time_once())
    seconds = np.percentile([each.seconds for each in timings], 95 if plan.tail else 50)
    return Timing(float(seconds), *most_memory(timings))


def most_memory(timings: list[Timing]) -> tuple[float, float | None]:
    rises = [each.rise_mb for each in timings if each.rise_mb is not None]
    return max(each.peak_mb for each in timings), max(rises, default=None)


@cache
def peer_seconds(peer: str, use: Use) -> tuple[float, float]:
    """With its start-up, and without."""
    seconds = use.folder / "seconds"
    output, timing = use.run(*PEER, peer, use.file, "--seconds", seconds)
    found = [json.loads(line)["keyphrases"] for line in output.splitlines()]
    expect_filled(found, use.documents)
    return timing.seconds, float(seconds.read_text())


@contextmanager
def uses_of(case: Case, bench: Bench) -> Iterator[Callable[[int], Use]]:
    folder, turns = bench.new_folder(), count()
    no_kernels = patch.dict(os.environ, NUMBA_CACHE_DIR=os.fspath(folder / "kernels"))
    with no_kernels, ProcessPoolExecutor(1, get_context("spawn")) as python:
        yield lambda size: Use(bench, case.input, size, next(turns), folder, python)


def measure_row(case: Case, bench: Bench, plan: Plan) -> Row:
    size = case.input.large and (plan.size or case.input.large)
    with uses_of(case, bench) as use_of:
        first = case.time(use_of(size // GROWTH))
        row = Row(case, size, first, usual(lambda: case.time(use_of(size // GROWTH)), plan))
        if size:
            row.large = usual(lambda: case.time(use_of(size)), plan)
        for peer in case.peers:
            whole, warm = peer_seconds(peer, use_of(size))
            row.peer_seconds[peer] = whole if case.interface == "command" else warm
    return row
