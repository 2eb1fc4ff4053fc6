"""The cells of Excel and OpenDocument workbooks, as the text that people see in them.

Calamine reads every kind quickly, but gives the number 7 for a cell that shows `0007`. So the
number formats come from a library for each kind.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Context, Decimal

from common.errors import InputError

Shown = dict[tuple[str, int, int], str]
"""The text of each formatted number, by its sheet, and its row and column counted from 0."""

LITERAL = r'"[^"]*"|\\.|\[[^\]]*\]|[_*].'
FORMAT_PIECE = re.compile(rf"{LITERAL}|.")
HAS_FORMATS = re.compile(rb'<(?:\w+:)?xf [^>]*numFmtId="(?!0"|14"|49")')
"""Other than Excel's General, its short date and Text."""
OFFICE, TABLE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{n}:1.0}}" for n in ("office", "table"))


def parse(content: bytes) -> Iterator[tuple[str, int, list[str]]]:
    """The sheet's name, the row's number and the cells. A hidden sheet has one row, numbered 0."""
    import python_calamine as calamine

    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = _formatted_numbers(content)
        for sheet in workbook.sheets_metadata:
            if sheet.visible != calamine.SheetVisibleEnum.Visible:
                yield sheet.name, 0, []
                continue
            mergeable = b"opendocument" not in content[:200]
            read = workbook.get_sheet_by_name(sheet.name, load_merged_cells=mergeable)
            rows = read.to_python(skip_empty_area=False)
            for (top, x), (bottom, _) in read.merged_cell_ranges if mergeable else ():
                # A department merged over its courses' rows belongs to each of them.
                for row in rows[top + 1 : bottom + 1]:
                    row[x : x + 1] = rows[top][x : x + 1]
            for y, row in enumerate(rows):
                cells = (shown.get((sheet.name, y, x)) or _plain(c) for x, c in enumerate(row))
                yield sheet.name, y + 1, list(cells)
    except calamine.PasswordError:
        raise InputError("the workbook is locked with a password; save a copy without") from None
    except calamine.CalamineError as error:
        raise InputError(f"the workbook is damaged or locked ({error})") from None


def _plain(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return str(cell)


def _formatted_numbers(content: bytes) -> Shown:
    if not content.startswith(b"PK"):
        return dict(_in_xls(content))
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        parts = package.namelist()
        if "content.xml" in parts:
            return dict(_in_ods(package))
        formatted = "xl/styles.xml" in parts and HAS_FORMATS.search(package.read("xl/styles.xml"))
        return dict(_in_xlsx(content)) if formatted else {}


def _in_xlsx(content: bytes) -> Iterator[tuple[tuple[str, int, int], str]]:
    import openpyxl

    for sheet in openpyxl.load_workbook(
        io.BytesIO(content), read_only=True, data_only=True
    ).worksheets:
        sheet.reset_dimensions()  # Some programs declare a sheet smaller than it is.
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            if type(cell.value) in (int, float) and (
                text := format_number(cell.value, cell.number_format)
            ):
                yield (sheet.title, cell.row - 1, cell.column - 1), text


def _in_xls(content: bytes) -> Iterator[tuple[tuple[str, int, int], str]]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True)
    for sheet in book.sheets():
        for y, row in enumerate(sheet.get_rows()):
            for x, cell in enumerate(row):
                if cell.ctype == xlrd.XL_CELL_NUMBER:
                    pattern = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                    yield (sheet.name, y, x), format_number(cell.value, pattern or "")


def _in_ods(package: zipfile.ZipFile) -> Iterator[tuple[tuple[str, int, int], str]]:
    """OpenDocument stores what a cell shows beside its value."""
    from lxml import etree

    content = etree.parse(package.open("content.xml"), etree.XMLParser(resolve_entities=False))
    for sheet in content.iter(f"{TABLE}table"):
        y = 0
        for row in sheet.iter(f"{TABLE}table-row"):
            x, height = 0, int(row.get(f"{TABLE}number-rows-repeated", 1))
            for cell in row:
                width = int(cell.get(f"{TABLE}number-columns-repeated", 1))
                if cell.get(f"{OFFICE}value-type") in ("float", "percentage"):
                    text = "".join(part for p in cell.iterfind("{*}p") for part in p.itertext())
                    for place in range(width * height):
                        yield (
                            (sheet.get(f"{TABLE}name"), y + place // width, x + place % width),
                            text,
                        )
                x += width
            y += height


def format_number(number: float, pattern: str) -> str:
    """By a format of digits and literal text, such as `0000`, `0.000` or `"CS "000`; else ""."""
    pieces = FORMAT_PIECE.findall(pattern)
    pieces = pieces[: pieces.index(";")] if ";" in pieces else pieces
    signs = "".join(piece for piece in pieces if len(piece) == 1)
    if number < 0 or not re.search("[0#]", signs) or re.search("[A-Za-z/@]", signs):
        return ""
    point = pieces.index(".") if "." in pieces else len(pieces)
    places = [piece for piece in pieces[point:] if piece in "0#?"]
    value = Decimal(f"{number:.15g}") * (100 if "%" in signs else 1)
    rounded = value.quantize(Decimal(10) ** -len(places), context=Context(400, ROUND_HALF_UP))
    whole, _, fraction = format(rounded, ",f" if "," in signs else "f").partition(".")
    before = _filled(pieces[:point][::-1], list(whole.lstrip("0")[::-1]))[::-1]
    after = _filled(pieces[point:], list(fraction.rstrip("0")))
    return "".join(before + after).strip()


def _filled(pieces: list[str], digits: list[str]) -> list[str]:
    """Both run away from the decimal point. The last place takes all the digits that are left."""
    last = max((at for at, piece in enumerate(pieces) if piece in "0#?"), default=-1)
    text = []
    for at, piece in enumerate(pieces):
        if piece in "0#?":
            count = len(digits) if at == last else 1
            text += digits[:count] or ["0" * (piece == "0")]
            del digits[:count]
        elif piece[0] not in "[_*,":
            text.append(piece.strip('"').removeprefix("\\"))
    return text
