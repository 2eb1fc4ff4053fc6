"""Tables as people save them: any delimiter or workbook, titles above the header, empty rows."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path

from common.errors import InputError
from corpus.readers import limits, workbooks
from corpus.readers.choices import EVERY_TABLE, NO_HEADER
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
MOST_NOTES = 3
"""Rows as wide as the table that may stand above its header, such as headings over headings."""
DATUM = re.compile(r"[\d\s.,/:-]+|.{80,}|.* .*[a-z]\.", re.DOTALL)
"""A number, a date or a sentence, which no heading is."""
SCOPUS_FUNDING = "Funding Text 1"
"""Scopus gives a row one cell for each of its funding texts, whatever the header says."""
FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@])")


@dataclass(frozen=True)
class Table:
    sheet: str
    header: list[str]
    """Empty if it has none; `rows` then has every row."""
    rows: Iterator[Cells | Refusal]


def table_name(source: Source, sheet: str) -> str:
    return f"{source.name}, sheet {sheet}" if sheet else source.name


def read_tables(file: Source | Path | str, names: Iterable[str] = ()) -> Iterator[Table]:
    """One table for a text file, and one for each sheet of a workbook.

    `names` are headings that the caller knows. Without any, no row is taken for a header.
    """
    source, known = Source.of(file), {column_key(name) for name in names}
    if source.head(4) not in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
        yield _table(source, "", _text_rows(source, known), known)
        return
    for sheet, rows in groupby(isolated(workbooks.parse, source.read()), itemgetter(0)):
        first = next(rows)
        if first[1]:
            yield _table(source, sheet, _tidy(source, (r[1:] for r in chain([first], rows))), known)
        else:
            source.survey.notice(f"{table_name(source, sheet)}: it is hidden, so it is passed over")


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
    if not known:
        return Table(sheet, [], rows)
    name, chosen = table_name(source, sheet), source.choices.header_rows
    line = chosen.get(name, chosen.get(EVERY_TABLE))
    early = list(islice(rows, ROWS_SEARCHED + (line or 0)))
    whole = [row for row in early if not isinstance(row, Refusal)]
    if not whole:
        return Table(sheet, [], chain(early, rows))
    line = _header_line(whole, known) if line is None else line
    source.survey.note_table(name, line, whole)
    if line == NO_HEADER:
        header = [""] * max(len(cells) for _, cells in whole)
    elif not (header := dict(whole).get(line, [])):
        raise InputError(f"no row starts on line {line}, so that cannot be the header")
    below = (row for row in chain(early, rows) if isinstance(row, Refusal) or row[0] > line)
    return Table(sheet, header, _under_header(source, header, below))


def _header_line(rows: list[Cells], known: set[str]) -> int:
    """The first row that spans the table. Those above it are titles and notes.

    A later row outranks it only with plain signs, since a cell of data may well say "Summary".
    """
    widths = [len(cells) - next(n for n, c in enumerate(reversed(cells)) if c) for _, cells in rows]
    usual = sorted(widths)[len(widths) * 3 // 4]
    counts = [_headings(cells, known) for _, cells in rows]
    filled = [sum(map(bool, cells)) for _, cells in rows]
    spanning = [
        place
        for place, width in enumerate(widths)
        if (width >= usual and (counts[place] or 2 * filled[place] > min(usual, max(filled))))
        or counts[place] > 1
    ]
    first, *later = spanning[: MOST_NOTES + 1] or [0]
    plain = [
        place
        for place in later
        if counts[place] >= min(2, filled[place]) and not any(map(DATUM.fullmatch, rows[place][1]))
    ]
    return rows[max([first, *plain], key=counts.__getitem__)][0]


def _under_header(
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


DELIMITERS = ",\t;|"

csv.field_size_limit(limits.LINE_CHARACTERS)


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its first line's number; None for the cells if its quotes never close."""
    unread = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(unread, "")):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=True
            ):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            length, loose_cells = _split_loosely(taken, delimiter)
            yield number, loose_cells
            number += length
            again.extendleft(reversed(taken[length:]))
            taken.clear()


def _split_loosely(lines: list[str], delimiter: str) -> tuple[int, list[str] | None]:
    """How many of the lines make a row that breaks the quoting rules, and its cells."""
    if delimiter == "\t":  # Databases write tabbed files with no quoting at all.
        return 1, lines[0].split("\t")
    opens_another_cell = len(lines) > 1 and lines[-1].partition('"')[0][-1:] in ("", delimiter)
    if opens_another_cell or sum(line.count('"') for line in lines) % 2:
        return 1, None
    return len(lines), next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
