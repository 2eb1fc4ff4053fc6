from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corpus.charts.svg import COLOURS, WIDTH, Axis, Svg, element, picture, rule, text

LEFT, RIGHT, ROW = 12, WIDTH - 56, 42


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    interval: tuple[float, float] | None = None

    @property
    def reach(self) -> float:
        return max(0, self.value, *(self.interval or ()))


def middle_of(row: int) -> float:
    return ROW * row + 29


def rows_picture(
    title: str, names: Sequence[str], x: Axis, label: str, marks: Sequence[str]
) -> Svg:
    """The marks of each row, under its name and over one axis."""
    bottom = ROW * len(names) + 4
    parts = [rule(x(tick), 20, x(tick), bottom) for tick in x.ticks]
    parts += [text(x(tick), bottom + 12, f"{tick:g}", "middle") for tick in x.ticks]
    parts.append(text((LEFT + RIGHT) / 2, bottom + 32, label, "middle"))
    parts += [
        text(LEFT + 4, middle_of(row) - 18, name, longest=50) for row, name in enumerate(names)
    ]
    return picture(title, bottom + 44, [*parts, *marks])


def bar_chart(title: str, bars: Sequence[Bar], label: str = "", decimals: int = 1) -> Svg:
    """Horizontal bars in the order given, each with its value and, if it has one, its interval."""
    x = Axis.over([0, *(bar.reach for bar in bars), *(bar.value for bar in bars)], LEFT, RIGHT)
    marks = [
        mark for row, bar in enumerate(bars) for mark in _draw(bar, x, middle_of(row), decimals)
    ]
    return rows_picture(title, [bar.name for bar in bars], x, label, marks)


def _draw(bar: Bar, x: Axis, y: float, decimals: int) -> Iterator[str]:
    left, right = sorted((x(0), x(bar.value)))
    yield element("rect", x=left, y=y - 7, width=right - left, height=14, rx=2, fill=COLOURS[0])
    yield text(x(bar.reach) + 8, y, f"{bar.value:.{decimals}f}", font_weight=600)
    if bar.interval:
        low, high = map(x, bar.interval)
        yield rule(low, y, high, y, 1)
        yield from (rule(end, y - 4, end, y + 4, 1) for end in (low, high))
