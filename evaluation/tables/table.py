from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

Cell = str | int | float | None
SPREAD = ["Least", "First quartile", "Median", "Third quartile", "Most", "Mean"]


@dataclass(frozen=True)
class Shown:
    text: str
    is_number: bool
    is_best: bool


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    note: str
    header: list[str]
    rows: list[list[Cell]]
    chart: Literal["", "intervals", "bars", "lines", "boxes"] = ""
    unit: str = ""
    style: str = ".1f"
    """The format of fractional numbers, except in the columns that `styles` names."""
    styles: dict[str, str] = field(default_factory=dict)
    marks_best: bool = False

    def shown_rows(self) -> Iterator[list[Shown]]:
        columns = [[row[n] for row in self.rows] for n in range(len(self.header))]
        styles = [self.styles.get(heading, self.style) for heading in self.header]
        return map(list, zip(*map(self._shown, columns, styles), strict=True))

    def shown_header(self) -> list[Shown]:
        first = next(self.shown_rows())
        return [Shown(h, c.is_number, False) for h, c in zip(self.header, first, strict=True)]

    def _shown(self, column: Sequence[Cell], style: str) -> list[Shown]:
        is_number = not any(isinstance(cell, str) for cell in column)
        numbers = [cell for cell in column if isinstance(cell, float)]
        best = max(numbers) if self.marks_best and len(set(numbers)) > 1 else None
        return [Shown(_text(c, style), is_number, best is not None and c == best) for c in column]


def _text(cell: Cell, style: str) -> str:
    if isinstance(cell, float):
        return format(cell, style)
    return "–" if cell is None else f"{cell:,}" if isinstance(cell, int) else cell


def percent(fraction: float) -> float:
    return round(100 * float(fraction), 6)


def spread(values: Iterable[float]) -> list[Cell]:
    """The columns of `SPREAD`, which a box plot draws."""
    array = np.fromiter(values, float)
    return [*np.quantile(array, [0, 0.25, 0.5, 0.75, 1]).tolist(), float(array.mean())]
