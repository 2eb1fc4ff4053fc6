"""The cells of Excel and OpenDocument workbooks, as the text that people see in them."""

import io
from collections.abc import Iterator

from corpus.errors import InputError


def parse(content: bytes) -> Iterator[tuple[str, int, list[str]]]:
    """The sheet's name, the row's number and the cells, for each row of each visible sheet."""
    import python_calamine as calamine

    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in workbook.sheets_metadata:
            if sheet.visible == calamine.SheetVisibleEnum.Visible:
                rows = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                for number, row in enumerate(rows, 1):
                    yield sheet.name, number, [_shown(cell) for cell in row]
    except calamine.PasswordError:
        raise InputError("the workbook is locked with a password; save a copy without") from None
    except calamine.CalamineError as error:
        raise InputError(f"the workbook is damaged or locked ({error})") from None


def _shown(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
