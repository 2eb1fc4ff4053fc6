"""The table, as Markdown."""

import sys
import time
import traceback
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.speed.bench import Bench
from benchmarks.speed.case import Case
from benchmarks.speed.measuring import GROWTH, Plan, Row, measure_row, most_memory

LABELS = ("Feature", "Interface", "Input: small, large")
FIGURES = ("First use", "Small", "Large", "Growth", "Peak MB (rise)")
PEERS = "Peer on the large input (our share of its time)"


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def cells_of(row: Row) -> list[str]:
    case, small, large = row.case, row.small, row.large
    peak, rise = most_memory([row.first, small, large or small])
    peers = (
        f"{peer} {duration(seconds)} ({large.seconds / seconds:.3f})"
        for peer, seconds in row.peer_seconds.items()
        if large
    )
    return [
        f"{row.size // GROWTH:,}, {row.size:,} {case.input.noun}" if large else "",
        duration(row.first.seconds),
        duration(small.seconds),
        duration(large.seconds) if large else "",
        f"{large.seconds / small.seconds:.1f}" if large else "",
        f"{peak:.0f}" if rise is None else f"{peak:.0f} (+{rise:.0f})",
        "; ".join(peers),
    ]


def line_of(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


class Table:
    """A case that fails gets a row without figures, and the others go on."""

    def __init__(self, cases: Sequence[Case], plan: Plan) -> None:
        self.cases, self.plan, self.failures = cases, plan, 0

    def lines(self) -> Iterator[str]:
        yield line_of([*LABELS, *FIGURES, PEERS])
        yield f"|{'---|' * len(LABELS)}{'--:|' * len(FIGURES)}---|"
        started = time.monotonic()
        with Bench() as bench:
            for number, case in enumerate(self.cases, 1):
                progress = f"{number}/{len(self.cases)}, after {time.monotonic() - started:.0f} s"
                print(f"{progress}: {case.feature} ({case.interface})", file=sys.stderr)
                yield line_of([case.feature, case.interface, *self.figures(case, bench)])

    def figures(self, case: Case, bench: Bench) -> list[str]:
        try:
            return cells_of(measure_row(case, bench, self.plan))
        except Exception:
            traceback.print_exc()
            self.failures += 1
            return ["**failed**", *[""] * len(FIGURES), ""]
