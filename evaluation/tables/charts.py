"""The chart of a table. Its first column names the rows, or is the x axis."""

from collections.abc import Sequence
from typing import Any

from corpus.charts import Bar, Series, bar_chart, box_chart, line_chart
from corpus.charts.svg import Svg
from evaluation.tables.table import Table

Rows = Sequence[Sequence[Any]]


def chart_of(table: Table) -> Svg | None:
    draw = {"intervals": _intervals, "bars": _bars, "lines": _lines, "boxes": _boxes}
    return draw[table.chart](table, table.rows) if table.chart else None


def _intervals(table: Table, rows: Rows) -> Svg:
    bars = [Bar(name, mean, (low, high)) for name, mean, low, high, *_ in rows]
    return bar_chart(table.title, bars, table.unit)


def _bars(table: Table, rows: Rows) -> Svg:
    columns = table.header[1:]
    bars = [
        Bar(f"{name}, {column.lower()}" if len(columns) > 1 else str(name), value)
        for name, *values in rows
        for column, value in zip(columns, values, strict=True)
        if value is not None
    ]
    decimals = 0 if all(isinstance(bar.value, int) for bar in bars) else 1
    return bar_chart(table.title, bars, table.unit, decimals)


def _lines(table: Table, rows: Rows) -> Svg:
    series = [
        Series(name, [(row[0], row[n]) for row in rows if row[n] is not None])
        for n, name in enumerate(table.header[1:], 1)
    ]
    return line_chart(table.title, series, table.header[0], table.unit)


def _boxes(table: Table, rows: Rows) -> Svg:
    return box_chart(table.title, [(name, values) for name, *values in rows], table.unit)
