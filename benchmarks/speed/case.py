"""A row of the table, before it is measured."""

import json
import os
import subprocess
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

import psutil

from benchmarks.common import KPSITE, measure
from benchmarks.speed.bench import Bench
from benchmarks.speed.inputs import Input
from benchmarks.speed.site import ServedSite
from benchmarks.speed.timing import Timing, expect, timed

T = TypeVar("T")
NOTHING = Input("", 0, bytes)


@dataclass(frozen=True)
class Use:
    """One use of a feature. Those of one input and size are equal, so `cache` shares set-up."""

    bench: Bench
    input: Input
    size: int
    turn: int = field(compare=False)
    """Counts a row's uses, so that each can ask for something that no cache holds."""
    folder: Path = field(compare=False)
    """The row's own, and empty at its first use."""
    python: Executor = field(compare=False)
    """The row's own interpreter, which has imported nothing of kpsite's at its first use."""

    @property
    def site(self) -> ServedSite:
        return self.bench.site

    @property
    def file(self) -> Path:
        return input_file(self)

    @property
    def documents(self) -> int:
        return 1 if self.input.is_one_text else self.size

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.turn % len(choices)]

    def run(self, *command: str | Path, **variables: str) -> tuple[str, Timing]:
        output, errors = self.folder / "output", self.folder / "errors"
        try:
            with errors.open("wb") as file:
                cost = measure(command, output, stderr=file, env=os.environ | variables)
        except subprocess.CalledProcessError:
            expect(False, f"the command failed: {errors.read_text()[-300:]}")
        return output.read_text(), Timing(cost.wall_seconds, cost.peak_mb)

    def time_command(self, *arguments: str | Path, prints: str, **variables: str) -> Timing:
        output, timing = self.run(*KPSITE, *arguments, **variables)
        expect(prints in output, f"the command did not print “{prints}”: {output[:200]}")
        return timing

    def time_lines(self, *arguments: str | Path, lines: int, holding: str) -> Timing:
        """The command must print so many JSON lines, nearly all with something in one field."""
        output, timing = self.run(*KPSITE, *arguments, "--format", "jsonl")
        expect_filled([json.loads(line)[holding] for line in output.split("\n")[:-1]], lines)
        return timing

    def time_call(
        self, function: Callable[..., list[Any]], *arguments: Any, results: int
    ) -> Timing:
        process = psutil.Process(self.python.submit(os.getpid).result())
        found, timing = timed(lambda: self.python.submit(function, *arguments).result(), [process])
        expect_filled(found, results)
        return timing._replace(rise_mb=None)


def expect_filled(results: list[Any], count: int) -> None:
    """A few real documents have no text, or are in a language that kpsite does not know."""
    filled = sum(map(bool, results))
    is_whole = len(results) == count and filled >= 0.9 * count
    expect(is_whole, f"{len(results)} results for {count}, {filled} of them filled")


@cache
def input_file(use: Use) -> Path:
    file = use.bench.new_folder() / f"input{use.input.suffix}"
    file.write_bytes(use.input.content(use.size))
    return file


@dataclass(frozen=True)
class Case:
    feature: str
    interface: Literal["page", "API", "command", "Python"]
    input: Input
    time: Callable[[Use], Timing]
    """Uses the feature once. What it prepares is not timed, and a wrong answer raises."""
    peers: Sequence[str] = ()
