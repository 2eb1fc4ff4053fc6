import math
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

# Legible on both white and near-black. Lines also differ in dashes, for those who cannot tell.
COLOURS = ("#3f74e8", "#dd6b20", "#1f9d72", "#c24f9b", "#8b6fe0", "#a68a00", "#1597b5", "#7d8592")
DASHES = ("none", "7 3", "2 3", "10 3 2 3")
# Narrow enough for a phone, where pages enlarge the labels by a third. Layouts leave room for that.
WIDTH = 480


class Svg(str):
    """Markup that templates insert as it is."""

    def __html__(self) -> str:
        return self

    def __str__(self) -> "Svg":
        return self


def plain(words: object, longest: int = 1000) -> str:
    shown = "".join(c if c.isprintable() else " " for c in str(words))
    return escape(shown if len(shown) <= longest else shown[: longest - 1] + "…")


def element(name: str, content: str = "", **attributes: object) -> str:
    values = {k: round(v, 2) if isinstance(v, float) else v for k, v in attributes.items()}
    pairs = "".join(f' {key.replace("_", "-")}="{plain(value)}"' for key, value in values.items())
    return f"<{name}{pairs}>{content}</{name}>"


def text(
    x: float, y: float, words: object, anchor: str = "start", longest: int = 90, **style: object
) -> str:
    return element(
        "text", plain(words, longest), x=x, y=y, dy="0.35em", text_anchor=anchor, **style
    )


def rule(x1: float, y1: float, x2: float, y2: float, opacity: float = 0.15) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke="currentColor", opacity=opacity)


def stroke(points: Iterable[tuple[float, float]], colour: str, dashes: str = "none") -> str:
    path = " ".join(f"{'L' if i else 'M'}{x:.1f} {y:.1f}" for i, (x, y) in enumerate(points))
    style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
    return f'<path d="{path}" {style}></path>'


def dot(x: float, y: float, colour: str, tip: str) -> str:
    return element("circle", element("title", plain(tip)), cx=x, cy=y, r=3.5, fill=colour)


def picture(title: str, height: float, parts: Iterable[str], width: int = WIDTH) -> Svg:
    return Svg(
        element(
            "svg",
            element("title", plain(title)) + "".join(parts),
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
