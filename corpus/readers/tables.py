"""Tables as people save them: any delimiter or workbook, titles above the header, empty rows."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path

from corpus.errors import InputError
from corpus.readers import workbooks
from corpus.readers.delimited import DELIMITERS, split_rows
from corpus.readers.isolation import isolated
from corpus.readers.record import Refusal
from corpus.readers.source import Source
from corpus.readers.values import column_key, storable, without_point

Cells = tuple[int, list[str]]
"""A row's line number and its trimmed cells."""

ROWS_SEARCHED = 40
LINES_SAMPLED = 400
DELIMITER_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
WEB_TABLE = re.compile(r"\s*<(?:!doctype html|html|table)", re.IGNORECASE)
SCOPUS_FUNDING = "Funding Text 1"
"""Scopus gives a row one cell for each of its funding texts, whatever the header says."""
FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@])")


@dataclass(frozen=True)
class Table:
    sheet: str
    header: list[str]
    """Empty if no row holds a name that the caller knows; `rows` then has every row."""
    rows: Iterator[Cells | Refusal]


def read_tables(file: Source | Path | str, names: Iterable[str] = ()) -> Iterator[Table]:
    """One table for a text file, and one for each sheet of a workbook.

    The header is the early row that holds the most of `names`, compared by `column_key`.
    """
    source, known = Source.of(file), {column_key(name) for name in names}
    if source.head(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        for sheet, rows in groupby(isolated(workbooks.parse, source.read()), itemgetter(0)):
            yield _table(source, sheet, _tidy(source, (row[1:] for row in rows)), known)
    else:
        yield _table(source, "", _text_rows(source, known), known)


def read_columns(
    file: Source | Path | str, columns: Mapping[str, Sequence[str]], required: Collection[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and named cells of each row. `columns` gives the headings that a name may have.

    A missing required column or a broken row raises an InputError that names the file.
    """
    source = Source.of(file)
    found = False
    try:
        for table in read_tables(source, chain(columns, *columns.values())):
            places = _places(table.header, columns)
            if places and all(name in places for name in required):
                found = True
                yield from _named_cells(table, places, columns)
        if not found:
            raise InputError(f"no header row names the columns {', '.join(required or columns)}")
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from None


def _places(header: list[str], columns: Mapping[str, Sequence[str]]) -> dict[str, int]:
    keys = [column_key(heading) for heading in header]
    return {
        name: keys.index(present[0])
        for name, headings in columns.items()
        if (present := [key for key in map(column_key, (name, *headings)) if key in keys])
    }


def _named_cells(
    table: Table, places: dict[str, int], names: Iterable[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    for row in table.rows:
        if isinstance(row, Refusal):
            raise InputError(f"line {row.line}: {row.cause}")
        line, cells = row
        try:
            found = {
                name: without_point(storable(cells[at]).strip()) for name, at in places.items()
            }
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        yield line, dict.fromkeys(names, "") | found


def _text_rows(source: Source, known: set[str]) -> Iterator[Cells | Refusal]:
    lines = source.lines()
    sample = list(islice(lines, LINES_SAMPLED))
    if any("\0" in line for line in sample[:1]):
        raise InputError("this is not a text table; save it as CSV in UTF-8, or as XLSX")
    if sample and WEB_TABLE.match(sample[0]):
        raise InputError("this is a web page; open it in a spreadsheet and save it as XLSX")
    if sample and (hint := DELIMITER_HINT.fullmatch(sample[0])):
        delimiter, sample[0] = hint[1], "\n"
    else:
        delimiter = max(DELIMITERS, key=lambda candidate: _fit(sample, candidate, known))
    return _tidy(source, split_rows(chain(sample, lines), delimiter))


def _fit(sample: list[str], delimiter: str, known: set[str]) -> tuple[int, int]:
    """The right delimiter reveals the most headings, and then gives the most rows of one width."""
    rows = [cells for _, cells in islice(split_rows(sample, delimiter), ROWS_SEARCHED) if cells]
    header = max(rows, key=lambda cells: _headings(cells, known), default=[])
    headings = _headings(header, known)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return headings, widths[len(header)] if headings else max(widths.values(), default=0)


def _headings(cells: list[str], known: set[str]) -> int:
    return len(known.intersection(column_key(cell) for cell in cells if len(cell) < 100))


def _tidy(source: Source, rows: Iterable[Sequence]) -> Iterator[Cells | Refusal]:
    for line, cells in rows:
        if cells is None:
            yield Refusal(source.name, line, "a quotation mark opens a cell and never closes")
            continue
        cells = [(FORMULA_GUARD.sub("", c) if c[:1] == "'" else c).strip() for c in cells]
        if any(cells) and not (cells[0].startswith("```") and len(cells) == 1):  # A chat's fence.
            yield line, cells


def _table(source: Source, sheet: str, rows: Iterator[Cells | Refusal], known: set[str]) -> Table:
    early = list(islice(rows, ROWS_SEARCHED))
    candidates = [row for row in early if not isinstance(row, Refusal)]
    best = max(candidates, key=lambda row: _headings(row[1], known), default=None)
    if best is None or not _headings(best[1], known):
        return Table(sheet, [], chain(early, rows))
    below = chain(early[early.index(best) + 1 :], rows)
    return Table(sheet, best[1], under_header(source, best[1], below))


def under_header(
    source: Source, header: list[str], rows: Iterable[Cells | Refusal]
) -> Iterator[Cells | Refusal]:
    """Rows as wide as the header, without its repeats, which joined exports have."""
    width = len(header)
    for row in rows:
        if isinstance(row, Refusal):
            yield row
            continue
        line, cells = row
        if len(cells) > width and SCOPUS_FUNDING in header:
            place = header.index(SCOPUS_FUNDING) + 1
            del cells[place : place + len(cells) - width]
        if any(cells[width:]):
            cause = f"the row has {len(cells)} cells, but the header has {width}; check its quotes"
            yield Refusal(source.name, line, cause)
        elif cells != header:
            yield line, cells[:width] + [""] * (width - len(cells))
