"""Rows as CSV or as an XLSX workbook, in which a user's text must stay text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from xml.sax.saxutils import escape

from common.zips import ZippedFile, zipped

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


Row = Sequence[object]

# Excel's own limits. It counts a cell's length in UTF-16 units.
ROWS_A_SHEET = 1_048_576
LONGEST_CELL = 32_767
CUT = "… [cut]"

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
LAYOUT = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    '</sheetView></sheetViews><sheetFormatPr defaultColWidth="24" defaultRowHeight="15"/>'
)
# What XML cannot hold is written _xHHHH_, and so is the start of text that looks like that.
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def workbook(rows: Iterable[Row]) -> Iterator[bytes]:
    """The first row is the header. Rows that one sheet cannot hold go on in the next."""
    return zipped(_parts(iter(rows)))


def _parts(rows: Iterator[Row]) -> Iterator[ZippedFile]:
    header = next(rows)
    sheets: list[str] = []
    while (start := list(islice(rows, 1))) or not sheets:
        sheets.append(f"worksheets/sheet{len(sheets) + 1}.xml")
        yield f"xl/{sheets[-1]}", _sheet(chain([header], start, islice(rows, ROWS_A_SHEET - 2)))
    yield "xl/workbook.xml", [_book(len(sheets))]
    yield "xl/_rels/workbook.xml.rels", [_relations("worksheet", sheets)]
    yield "_rels/.rels", [_relations("officeDocument", ["xl/workbook.xml"])]
    yield "[Content_Types].xml", [_content_types(sheets)]


def _sheet(rows: Iterable[Row]) -> Iterator[str]:
    yield f'<worksheet xmlns="{MAIN}">{LAYOUT}<sheetData>'
    for number, row in enumerate(rows, 1):
        yield f'<row r="{number}">{"".join(map(_cell, row))}</row>'
    yield "</sheetData></worksheet>"


def _cell(value: object) -> str:
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, int | float) and math.isfinite(value):
        return f"<c><v>{value + 0}</v></c>"
    text = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", _fitted(str(value)))
    return f'<c t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is></c>'


def _fitted(text: str) -> str:
    if len(units := text.encode("utf-16-le")) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - len(CUT))].decode("utf-16-le", "ignore") + CUT


def _book(count: int) -> str:
    sheets = (f'<sheet name="Sheet{n}" sheetId="{n}" r:id="rId{n}"/>' for n in range(1, count + 1))
    return (
        f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{''.join(sheets)}</sheets></workbook>"
    )


def _relations(kind: str, targets: Sequence[str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{n}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for n, target in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _content_types(sheets: Sequence[str]) -> str:
    kinds = {"workbook.xml": "sheet.main"} | dict.fromkeys(sheets, "worksheet")
    parts = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{TYPE}.{kind}+xml"/>'
        for part, kind in kinds.items()
    )
    return (
        f'<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{parts}</Types>'
    )
