"""Charts as SVG text, the same in a page and as a file.

They take the page's text colour, need no style sheet, and escape every label.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate, pairwise

# Legible on both white and near-black. Lines also differ in dashes, for those who cannot tell.
COLOURS = ("#3f74e8", "#dd6b20", "#1f9d72", "#c24f9b", "#8b6fe0", "#a68a00", "#1597b5", "#7d8592")
DASHES = ("none", "7 3", "2 3", "10 3 2 3")
# Narrow enough for a phone, where pages enlarge the labels by a third. Layouts leave room for that.
WIDTH = 480

BARS_LEFT, BARS_RIGHT, BARS_ROW = 12, WIDTH - 56, 42

LINES_LEFT, LINES_RIGHT, LINES_TOP, LINES_BOTTOM = 44, WIDTH - 24, 32, 210
LEGEND_COLUMNS = 2
MOST_DOTS = 40

SLOPES_GAP, SLOPES_TOP, SLOPES_ROW = 70, 44, 24
LETTER, LONGEST_LABEL, PADDING = 6.8, 36, 10
RISES, FALLS, STAYS = COLOURS[0], COLOURS[1], COLOURS[-1]

Edges = Sequence[tuple[float, float]]


class Svg(str):
    """Markup that templates insert as it is."""

    def __html__(self) -> str:
        return self

    def __str__(self) -> "Svg":
        return self


def _plain(words: object, longest: int = 1000) -> str:
    shown = "".join(c if c.isprintable() else " " for c in str(words))
    return escape(shown if len(shown) <= longest else shown[: longest - 1] + "…")


def _element(name: str, content: str = "", **attributes: object) -> str:
    values = {k: round(v, 2) if isinstance(v, float) else v for k, v in attributes.items()}
    pairs = "".join(f' {key.replace("_", "-")}="{_plain(value)}"' for key, value in values.items())
    return f"<{name}{pairs}>{content}</{name}>"


def _text(
    x: float, y: float, words: object, anchor: str = "start", longest: int = 90, **style: object
) -> str:
    return _element(
        "text", _plain(words, longest), x=x, y=y, dy="0.35em", text_anchor=anchor, **style
    )


def _rule(x1: float, y1: float, x2: float, y2: float, opacity: float = 0.15) -> str:
    return _element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", opacity=opacity)


def _stroke(points: Iterable[tuple[float, float]], colour: str, dashes: str = "none") -> str:
    path = " ".join(f"{'L' if i else 'M'}{x:.1f} {y:.1f}" for i, (x, y) in enumerate(points))
    style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
    return f'<path d="{path}" {style}></path>'


def _dot(x: float, y: float, colour: str, tip: str) -> str:
    return _element("circle", _element("title", _plain(tip)), cx=x, cy=y, r=3.5, fill=colour)


def _picture(title: str, height: float, parts: Iterable[str], width: int = WIDTH) -> Svg:
    return Svg(
        _element(
            "svg",
            _element("title", _plain(title)) + "".join(parts),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height:g}",
            width=width,
            height=height,
            role="img",
            aria_label=title,
            font_family="Inter, Helvetica, Arial, sans-serif",
            font_size=13,
            fill="currentColor",
        )
    )


@dataclass(frozen=True)
class Axis:
    """Maps values to pixels, between round numbers that enclose them."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float) -> "Axis":
        values = list(values) or [0]
        low, high = min(values), max(values)
        rough = (high - low or 1) / 6
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        if all(float(value).is_integer() for value in values):
            step = max(step, 1)
        first = math.floor(low / step + 1e-9)
        last = max(first + 1, math.ceil(high / step - 1e-9))
        return cls([round(i * step, 10) for i in range(first, last + 1)], start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + share * (self.end - self.start)


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    interval: tuple[float, float] | None = None

    @property
    def reach(self) -> float:
        return max(0, self.value, *(self.interval or ()))


def _middle_of(row: int) -> float:
    return BARS_ROW * row + 29


def _rows_picture(
    title: str, names: Sequence[str], x: Axis, label: str, marks: Sequence[str]
) -> Svg:
    """The marks of each row, under its name and over one axis."""
    bottom = BARS_ROW * len(names) + 4
    parts = [_rule(x(tick), 20, x(tick), bottom) for tick in x.ticks]
    parts += [_text(x(tick), bottom + 12, f"{tick:g}", "middle") for tick in x.ticks]
    parts.append(_text((BARS_LEFT + BARS_RIGHT) / 2, bottom + 32, label, "middle"))
    parts += [
        _text(BARS_LEFT + 4, _middle_of(row) - 18, name, longest=50)
        for row, name in enumerate(names)
    ]
    return _picture(title, bottom + 44, [*parts, *marks])


def bar_chart(title: str, bars: Sequence[Bar], label: str = "", decimals: int = 1) -> Svg:
    """Horizontal bars in the order given, each with its value and, if it has one, its interval."""
    x = Axis.over(
        [0, *(bar.reach for bar in bars), *(bar.value for bar in bars)], BARS_LEFT, BARS_RIGHT
    )
    marks = [
        mark
        for row, bar in enumerate(bars)
        for mark in _draw_bar(bar, x, _middle_of(row), decimals)
    ]
    return _rows_picture(title, [bar.name for bar in bars], x, label, marks)


def _draw_bar(bar: Bar, x: Axis, y: float, decimals: int) -> Iterator[str]:
    left, right = sorted((x(0), x(bar.value)))
    yield _element("rect", x=left, y=y - 7, width=right - left, height=14, rx=2, fill=COLOURS[0])
    yield _text(x(bar.reach) + 8, y, f"{bar.value:.{decimals}f}", font_weight=600)
    if bar.interval:
        low, high = map(x, bar.interval)
        yield _rule(low, y, high, y, 1)
        yield from (_rule(end, y - 4, end, y + 4, 1) for end in (low, high))


def box_chart(title: str, boxes: Sequence[tuple[str, Sequence[float]]], label: str) -> Svg:
    """Each box has a name, and its least value, three quartiles, greatest value and mean."""
    x = Axis.over((value for _, values in boxes for value in values), BARS_LEFT, BARS_RIGHT)
    marks = [
        mark
        for row, (_, values) in enumerate(boxes)
        for mark in _draw_box(values, x, _middle_of(row))
    ]
    names = [name for name, _ in boxes]
    return _rows_picture(title, names, x, f"{label} (the dot is the mean)", marks)


def _draw_box(values: Sequence[float], x: Axis, y: float) -> Iterator[str]:
    least, low, median, high, most, mean = map(x, values)
    box = {"fill": COLOURS[0], "fill_opacity": 0.35, "stroke": COLOURS[0]}
    yield _rule(least, y, low, y, 1) + _rule(high, y, most, y, 1)
    yield _element("rect", "", x=low, y=y - 7, width=high - low, height=14, **box)
    yield _rule(median, y - 7, median, y + 7, 1)
    yield _dot(mean, y, COLOURS[1], f"Mean: {values[-1]:.3g}")


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[tuple[float, float]]


def line_chart(
    title: str, series: Sequence[Series], x_label: str, y_label: str, from_zero: bool = True
) -> Svg:
    points = [point for one in series for point in one.points]
    x = Axis.over((point[0] for point in points), LINES_LEFT, LINES_RIGHT)
    y = Axis.over([point[1] for point in points] + [0] * from_zero, LINES_BOTTOM, LINES_TOP)
    parts = [
        _text(0, 10, y_label),
        _text((LINES_LEFT + LINES_RIGHT) / 2, LINES_BOTTOM + 36, x_label, "middle"),
    ]
    parts += [_rule(LINES_LEFT, y(tick), LINES_RIGHT, y(tick)) for tick in y.ticks]
    parts += [_text(LINES_LEFT - 8, y(tick), f"{tick:g}", "end") for tick in y.ticks]
    parts += [_text(x(tick), LINES_BOTTOM + 16, f"{tick:g}", "middle") for tick in x.ticks]
    for index, one in enumerate(series):
        parts += _draw_line(one, index, x, y)
    return _picture(title, LINES_BOTTOM + 52 + 22 * -(-len(series) // LEGEND_COLUMNS), parts)


def _draw_line(series: Series, index: int, x: Axis, y: Axis) -> Iterator[str]:
    colour, dashes = COLOURS[index % len(COLOURS)], DASHES[index % len(DASHES)]
    yield _stroke(((x(a), y(b)) for a, b in series.points), colour, dashes)
    if len(series.points) <= MOST_DOTS:
        yield from (
            _dot(x(a), y(b), colour, f"{series.name}: {a:g}, {b:.3g}") for a, b in series.points
        )
    row, column = divmod(index, LEGEND_COLUMNS)
    left, top = 4 + column * WIDTH / LEGEND_COLUMNS, LINES_BOTTOM + 62 + 22 * row
    yield _stroke([(left, top), (left + 26, top)], colour, dashes)
    yield _text(left + 32, top, series.name, longest=24)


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
    lefts = accumulate((width + SLOPES_GAP for width in widths), initial=0)
    edges = [(left, left + width) for left, width in zip(lefts, widths, strict=False)]
    parts = [_write(edges, n, 14, name, font_weight="bold") for n, name in enumerate(columns)]
    for line in lines:
        parts += _draw_slope(line, edges)
    return _picture(title, SLOPES_TOP + SLOPES_ROW * depth, parts, round(edges[-1][1]))


def _width(labels: Sequence[str]) -> float:
    """No wider than the labels need, so that the chart stays legible on a phone."""
    return LETTER * min(LONGEST_LABEL, max(map(len, labels))) + 2 * PADDING


def _write(edges: Edges, column: int, y: float, words: str, **style: object) -> str:
    left, right = edges[column]
    x, anchor = (left + PADDING, "start") if column else (right - PADDING, "end")
    return _text(x, y, words, anchor, LONGEST_LABEL, **style)


def _y(rank: int) -> int:
    return SLOPES_TOP + SLOPES_ROW * (rank - 1)


def _draw_slope(line: Slope, edges: Edges) -> Iterator[str]:
    for column, rank in enumerate(line.ranks):
        if rank:
            yield _write(edges, column, _y(rank), line.label(column))
    for column, (before, after) in enumerate(pairwise(line.ranks)):
        start, end = edges[column][1], edges[column + 1][0]
        if before and after:
            colour = STAYS if before == after else RISES if after < before else FALLS
            yield _stroke([(start, _y(before)), (end, _y(after))], colour)
            yield _dot(start, _y(before), colour, line.name) + _dot(
                end, _y(after), colour, line.name
            )
        elif before:
            yield _stroke([(start, _y(before)), (start + 20, _y(before) + 12)], FALLS, "3 3")
            yield _dot(start, _y(before), FALLS, f"{line.name} vanishes")
        elif after:
            yield _stroke([(end - 20, _y(after) + 12), (end, _y(after))], RISES, "3 3")
            yield _dot(end, _y(after), RISES, f"{line.name} appears")
