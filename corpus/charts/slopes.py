from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from corpus.charts.svg import COLOURS, Svg, dot, picture, stroke, text

GAP, TOP, ROW = 70, 44, 24
LETTER, LONGEST, PADDING = 6.8, 36, 10
RISES, FALLS, STAYS = COLOURS[0], COLOURS[1], COLOURS[-1]

Edges = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Slope:
    name: str
    ranks: Sequence[int | None]
    """Its place in each column, from 1, or None where it is not listed."""

    def label(self, column: int) -> str:
        return f"{self.ranks[column]}. {self.name}" if self.ranks[column] else ""


def slope_chart(title: str, columns: Sequence[str], lines: Sequence[Slope]) -> Svg:
    """Ranked lists side by side, each entry joined to its place in the next."""
    depth = max((rank or 0 for line in lines for rank in line.ranks), default=0)
    widths = [
        _width([f"{name}  ", *(line.label(column) for line in lines)])
        for column, name in enumerate(columns)
    ]
    lefts = accumulate((width + GAP for width in widths), initial=0)
    edges = [(left, left + width) for left, width in zip(lefts, widths, strict=False)]
    parts = [_write(edges, n, 14, name, font_weight="bold") for n, name in enumerate(columns)]
    for line in lines:
        parts += _draw(line, edges)
    return picture(title, TOP + ROW * depth, parts, round(edges[-1][1]))


def _width(labels: Sequence[str]) -> float:
    """No wider than the labels need, so that the chart stays legible on a phone."""
    return LETTER * min(LONGEST, max(map(len, labels))) + 2 * PADDING


def _write(edges: Edges, column: int, y: float, words: str, **style: object) -> str:
    left, right = edges[column]
    x, anchor = (left + PADDING, "start") if column else (right - PADDING, "end")
    return text(x, y, words, anchor, LONGEST, **style)


def _y(rank: int) -> int:
    return TOP + ROW * (rank - 1)


def _draw(line: Slope, edges: Edges) -> Iterator[str]:
    for column, rank in enumerate(line.ranks):
        if rank:
            yield _write(edges, column, _y(rank), line.label(column))
    for column, (before, after) in enumerate(pairwise(line.ranks)):
        start, end = edges[column][1], edges[column + 1][0]
        if before and after:
            colour = STAYS if before == after else RISES if after < before else FALLS
            yield stroke([(start, _y(before)), (end, _y(after))], colour)
            yield dot(start, _y(before), colour, line.name) + dot(end, _y(after), colour, line.name)
        elif before:
            yield stroke([(start, _y(before)), (start + 20, _y(before) + 12)], FALLS, "3 3")
            yield dot(start, _y(before), FALLS, f"{line.name} vanishes")
        elif after:
            yield stroke([(end - 20, _y(after) + 12), (end, _y(after))], RISES, "3 3")
            yield dot(end, _y(after), RISES, f"{line.name} appears")
