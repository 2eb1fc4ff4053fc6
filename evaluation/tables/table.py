"""A table of results, and its chart. The first column names the rows, or is the x axis."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from common.charts import Bar, Series, Svg, bar_chart, box_chart, line_chart

Cell = str | int | float | None
SPREAD = ["Least", "First quartile", "Median", "Third quartile", "Most", "Mean"]

Rows = Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Shown:
    text: str
    is_number: bool
    is_best: bool


@dataclass(frozen=True)
class ResultTable:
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


def chart_of(table: ResultTable) -> Svg | None:
    draw = {"intervals": _intervals, "bars": _bars, "lines": _lines, "boxes": _boxes}
    return draw[table.chart](table, table.rows) if table.chart else None


def _intervals(table: ResultTable, rows: Rows) -> Svg:
    bars = [Bar(name, mean, (low, high)) for name, mean, low, high, *_ in rows]
    return bar_chart(table.title, bars, table.unit)


def _bars(table: ResultTable, rows: Rows) -> Svg:
    columns = table.header[1:]
    bars = [
        Bar(f"{name}, {column.lower()}" if len(columns) > 1 else str(name), value)
        for name, *values in rows
        for column, value in zip(columns, values, strict=True)
        if value is not None
    ]
    decimals = 0 if all(isinstance(bar.value, int) for bar in bars) else 1
    return bar_chart(table.title, bars, table.unit, decimals)


def _lines(table: ResultTable, rows: Rows) -> Svg:
    series = [
        Series(name, [(row[0], row[n]) for row in rows if row[n] is not None])
        for n, name in enumerate(table.header[1:], 1)
    ]
    return line_chart(table.title, series, table.header[0], table.unit)


def _boxes(table: ResultTable, rows: Rows) -> Svg:
    return box_chart(table.title, [(name, values) for name, *values in rows], table.unit)
