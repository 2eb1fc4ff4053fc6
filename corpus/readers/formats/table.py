"""One document for each row of a CSV or TSV file, or of each sheet of a workbook."""

from collections import Counter
from itertools import chain, islice

from corpus.readers.columns import USUAL, Row, Vocabulary
from corpus.readers.formats import Rows, web_of_science
from corpus.readers.markup import plain_cell
from corpus.readers.record import Refusal
from corpus.readers.source import Source
from corpus.readers.tables import ROWS_SEARCHED, Table, read_tables, under_header

DIALECTS = (
    ({"PT", "TI"}, web_of_science.VOCABULARY),
    ({"Author Names", "Source"}, Vocabulary(USUAL, year="source", doi="open url link")),  # Embase
    ({"display_name", "publication_year"}, Vocabulary(USUAL, title="title, display name")),
)
"""Tables known by these columns, in which a heading such as "ID" or "Source" has its own sense."""


def read(source: Source) -> Rows:
    for found in read_tables(source, USUAL.fields):
        table = found if found.header else _with_own_headings(source, found)
        columns = _distinct(table.header)
        vocabulary = next((v for signs, v in DIALECTS if signs <= set(columns)), USUAL)
        for row in table.rows:
            if isinstance(row, Refusal):
                yield row
            else:
                cells = dict(zip(columns, map(plain_cell, row[1]), strict=True))
                yield Row(row[0], cells, vocabulary, table.sheet)


def _with_own_headings(source: Source, table: Table) -> Table:
    """No heading is one that we know, so the first full row is taken for people to map."""
    early = list(islice(table.rows, ROWS_SEARCHED))
    whole = [row for row in early if not isinstance(row, Refusal)]
    if not whole:
        return Table(table.sheet, [], iter(early))
    header = max(whole, key=lambda row: sum(map(bool, row[1])))
    below = chain(early[early.index(header) + 1 :], table.rows)
    return Table(table.sheet, header[1], under_header(source, header[1], below))


def _distinct(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    columns = []
    for place, heading in enumerate(header, 1):
        column = " ".join(heading.split()) or f"Column {place}"
        seen[column] += 1
        columns.append(column if seen[column] == 1 else f"{column} ({seen[column]})")
    return columns
