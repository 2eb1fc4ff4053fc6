"""Rows as CSV or as an XLSX workbook, in which a user's text must stay text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

FORMULA_STARTS = ("=", "+", "-", "@")
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Excel's own limits. It counts a cell's length in UTF-16 units.
ROWS_A_SHEET = 1_048_576
LONGEST_CELL = 32_767
CUT = "… [cut]"
COLUMN_WIDTH = 24
BYTES_A_PIECE = 2**16
# What XML cannot hold is written _xHHHH_, and so is the start of text that looks like that.
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def _inert(cell: object) -> object:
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
        writer.writerow(map(_inert, row))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def workbook(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """The first row is the header. Rows that one sheet cannot hold go on in the next.

    Each row goes to disk as it comes, and the file is sent once it is whole.
    """
    with TemporaryDirectory() as folder:
        path = Path(folder, "workbook.xlsx")
        _write_workbook(path, iter(rows))
        with path.open("rb") as file:
            yield from iter(lambda: file.read(BYTES_A_PIECE), b"")


def _write_workbook(path: Path, rows: Iterator[Sequence[object]]) -> None:
    # The file commands write only CSV, and should start fast.
    from xlsxwriter import Workbook

    header = next(rows)
    with Workbook(
        path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    ) as book:
        while (start := list(islice(rows, 1))) or not book.worksheets():
            sheet = book.add_worksheet()
            # Its own escaping misses look-alikes that overlap, as in "_x0041_x0042_".
            sheet._escape_control_characters = _escaped
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, COLUMN_WIDTH)
            for number, row in enumerate(chain([header], start, islice(rows, ROWS_A_SHEET - 2))):
                for column, cell in enumerate(row):
                    # Not `write`, which would take some texts for formulas or links.
                    if isinstance(cell, int | float) and math.isfinite(cell):
                        sheet.write_number(number, column, cell)
                    elif cell is not None and cell != "":
                        sheet.write_string(number, column, _fitted(str(cell)))


def _escaped(text: str) -> str:
    return _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _fitted(text: str) -> str:
    if len(units := text.encode("utf-16-le")) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - len(CUT))].decode("utf-16-le", "ignore") + CUT
