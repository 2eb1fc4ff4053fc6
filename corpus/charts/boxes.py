from collections.abc import Iterator, Sequence

from corpus.charts.bars import LEFT, RIGHT, middle_of, rows_picture
from corpus.charts.svg import COLOURS, Axis, Svg, dot, element, rule


def box_chart(title: str, boxes: Sequence[tuple[str, Sequence[float]]], label: str) -> Svg:
    """Each box has a name, and its least value, three quartiles, greatest value and mean."""
    x = Axis.over((value for _, values in boxes for value in values), LEFT, RIGHT)
    marks = [
        mark for row, (_, values) in enumerate(boxes) for mark in _draw(values, x, middle_of(row))
    ]
    names = [name for name, _ in boxes]
    return rows_picture(title, names, x, f"{label} (the dot is the mean)", marks)


def _draw(values: Sequence[float], x: Axis, y: float) -> Iterator[str]:
    least, low, median, high, most, mean = map(x, values)
    box = {"fill": COLOURS[0], "fill_opacity": 0.35, "stroke": COLOURS[0]}
    yield rule(least, y, low, y, 1) + rule(high, y, most, y, 1)
    yield element("rect", "", x=low, y=y - 7, width=high - low, height=14, **box)
    yield rule(median, y - 7, median, y + 7, 1)
    yield dot(mean, y, COLOURS[1], f"Mean: {values[-1]:.3g}")
