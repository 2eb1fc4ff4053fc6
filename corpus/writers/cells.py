"""Rows for spreadsheets, in which a user's text must stay text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

FORMULA_STARTS = ("=", "+", "-", "@")


def inert(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and (
        cell.lstrip().startswith(FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    ):
        return f"'{cell}"
    return cell


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in rows:
        writer.writerow(map(inert, row))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()
