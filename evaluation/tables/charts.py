"""The chart of a table. Its first column names the rows, or is the x axis."""

from collections.abc import Sequence
from typing import Any

from corpus.charts import Bar, Series, bar_chart, line_chart
from corpus.charts.bars import LEFT, RIGHT, ROW
from corpus.charts.svg import COLOURS, Axis, Svg, dot, element, picture, rule, text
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
    x, bottom = (
        Axis.over((value for row in rows for value in row[1:]), LEFT, RIGHT),
        ROW * len(rows),
    )
    parts = [rule(x(tick), 0, x(tick), bottom) for tick in x.ticks]
    parts += [text(x(tick), bottom + 14, f"{tick:g}", "middle") for tick in x.ticks]
    parts.append(
        text((LEFT + RIGHT) / 2, bottom + 34, f"{table.unit} (the dot is the mean)", "middle")
    )
    for index, (name, *values) in enumerate(rows):
        y = ROW * (index + 0.5)
        least, low, median, high, most, mean = map(x, values)
        box = {"fill": COLOURS[0], "fill_opacity": 0.35, "stroke": COLOURS[0]}
        parts += [
            text(LEFT - 10, y, name, "end", longest=30),
            rule(least, y, low, y, 1) + rule(high, y, most, y, 1),
            element("rect", "", x=low, y=y - 9, width=high - low, height=18, **box),
            rule(median, y - 9, median, y + 9, 1),
            dot(mean, y, COLOURS[1], f"Mean: {values[-1]:.3g}"),
        ]
    return picture(table.title, bottom + 46, parts)
