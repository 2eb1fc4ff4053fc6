from collections.abc import Sequence
from dataclasses import dataclass

from corpus.charts.svg import COLOURS, WIDTH, Axis, Svg, element, picture, rule, text

LEFT, RIGHT, ROW = 220, WIDTH - 60, 30


@dataclass(frozen=True)
class Bar:
    name: str
    value: float
    interval: tuple[float, float] | None = None

    @property
    def reach(self) -> float:
        return max(0, self.value, *(self.interval or ()))


def bar_chart(title: str, bars: Sequence[Bar], label: str = "", decimals: int = 1) -> Svg:
    """Horizontal bars in the order given, each with its value and, if it has one, its interval."""
    x = Axis.over([0, *(bar.reach for bar in bars), *(bar.value for bar in bars)], LEFT, RIGHT)
    bottom = ROW * len(bars) + 4
    parts = [rule(x(tick), 0, x(tick), bottom) for tick in x.ticks]
    parts += [text(x(tick), bottom + 12, f"{tick:g}", "middle") for tick in x.ticks]
    parts.append(text((LEFT + RIGHT) / 2, bottom + 32, label, "middle"))
    for index, bar in enumerate(bars):
        y = ROW * (index + 0.5)
        left, right = sorted((x(0), x(bar.value)))
        parts += [
            text(LEFT - 10, y, bar.name, "end", longest=30),
            element("rect", x=left, y=y - 9, width=right - left, height=18, rx=2, fill=COLOURS[0]),
            text(x(bar.reach) + 8, y, f"{bar.value:.{decimals}f}"),
        ]
        if bar.interval:
            low, high = map(x, bar.interval)
            parts += [rule(low, y, high, y, 1), *(rule(e, y - 5, e, y + 5, 1) for e in (low, high))]
    return picture(title, bottom + 44, parts)
