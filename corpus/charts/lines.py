from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corpus.charts.svg import COLOURS, DASHES, WIDTH, Axis, Svg, dot, picture, rule, stroke, text

LEFT, RIGHT, TOP, BOTTOM = 44, WIDTH - 24, 32, 210
LEGEND_COLUMNS = 2
MOST_DOTS = 40


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[tuple[float, float]]


def line_chart(
    title: str, series: Sequence[Series], x_label: str, y_label: str, from_zero: bool = True
) -> Svg:
    points = [point for one in series for point in one.points]
    x = Axis.over((point[0] for point in points), LEFT, RIGHT)
    y = Axis.over([point[1] for point in points] + [0] * from_zero, BOTTOM, TOP)
    parts = [text(0, 10, y_label), text((LEFT + RIGHT) / 2, BOTTOM + 36, x_label, "middle")]
    parts += [rule(LEFT, y(tick), RIGHT, y(tick)) for tick in y.ticks]
    parts += [text(LEFT - 8, y(tick), f"{tick:g}", "end") for tick in y.ticks]
    parts += [text(x(tick), BOTTOM + 16, f"{tick:g}", "middle") for tick in x.ticks]
    for index, one in enumerate(series):
        parts += _draw(one, index, x, y)
    return picture(title, BOTTOM + 52 + 22 * -(-len(series) // LEGEND_COLUMNS), parts)


def _draw(series: Series, index: int, x: Axis, y: Axis) -> Iterator[str]:
    colour, dashes = COLOURS[index % len(COLOURS)], DASHES[index % len(DASHES)]
    yield stroke(((x(a), y(b)) for a, b in series.points), colour, dashes)
    if len(series.points) <= MOST_DOTS:
        yield from (
            dot(x(a), y(b), colour, f"{series.name}: {a:g}, {b:.3g}") for a, b in series.points
        )
    row, column = divmod(index, LEGEND_COLUMNS)
    left, top = 4 + column * WIDTH / LEGEND_COLUMNS, BOTTOM + 62 + 22 * row
    yield stroke([(left, top), (left + 26, top)], colour, dashes)
    yield text(left + 32, top, series.name, longest=24)
