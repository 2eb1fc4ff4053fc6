from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from corpus.charts.svg import COLOURS, Svg, dot, picture, stroke, text

LABEL, GAP, MARGIN, TOP, ROW = 250, 100, 16, 44, 26
RISES, FALLS, STAYS = COLOURS[0], COLOURS[1], COLOURS[-1]


@dataclass(frozen=True)
class Slope:
    name: str
    ranks: Sequence[int | None]
    """Its place in each column, from 1, or None where it is not listed."""


def slope_chart(title: str, columns: Sequence[str], lines: Sequence[Slope]) -> Svg:
    """Ranked lists side by side, each entry joined to its place in the next."""
    depth = max((rank or 0 for line in lines for rank in line.ranks), default=0)
    parts = [
        text(_left(column) + LABEL / 2, 14, name, "middle", longest=32, font_weight="bold")
        for column, name in enumerate(columns)
    ]
    for line in lines:
        parts += _draw(line)
    return picture(title, TOP + ROW * depth, parts, _left(len(columns)) - GAP + MARGIN)


def _left(column: int) -> int:
    return MARGIN + column * (LABEL + GAP)


def _y(rank: int) -> int:
    return TOP + ROW * (rank - 1)


def _draw(line: Slope) -> Iterator[str]:
    for column, rank in enumerate(line.ranks):
        if rank and column:
            yield text(_left(column) + 10, _y(rank), f"{rank}. {line.name}", longest=33)
        elif rank:
            yield text(_left(0) + LABEL - 10, _y(rank), f"{rank}. {line.name}", "end", longest=33)
    for column, (before, after) in enumerate(pairwise(line.ranks)):
        start, end = _left(column) + LABEL, _left(column + 1)
        if before and after:
            colour = STAYS if before == after else RISES if after < before else FALLS
            yield stroke([(start, _y(before)), (end, _y(after))], colour)
            yield dot(start, _y(before), colour, line.name) + dot(end, _y(after), colour, line.name)
        elif before:
            yield stroke([(start, _y(before)), (start + 24, _y(before) + 14)], FALLS, "3 3")
            yield dot(start, _y(before), FALLS, f"{line.name} vanishes")
        elif after:
            yield stroke([(end - 24, _y(after) + 14), (end, _y(after))], RISES, "3 3")
            yield dot(end, _y(after), RISES, f"{line.name} appears")
