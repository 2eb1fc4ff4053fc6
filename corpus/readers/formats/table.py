"""One document for each row of a CSV or TSV file, or of each sheet of a workbook."""

from collections import Counter
from itertools import chain, islice

from corpus.readers.columns import USUAL, Row, Vocabulary
from corpus.readers.formats import Rows, web_of_science
from corpus.readers.record import Refusal
from corpus.readers.source import Source
from corpus.readers.tables import ROWS_SEARCHED, read_tables

DIALECTS = (
    ({"PT", "TI"}, web_of_science.VOCABULARY),
    ({"Author Names", "Source"}, Vocabulary(USUAL, year="source", doi="open url link")),  # Embase
    ({"display_name", "publication_year"}, Vocabulary(USUAL, title="title, display name")),
)
"""Tables known by these columns, in which a heading such as "ID" or "Source" has its own sense."""


def read(source: Source) -> Rows:
    for table in read_tables(source, chain(USUAL.fields, source.choices.headings)):
        columns = _distinct(table.header)
        vocabulary = next((v for signs, v in DIALECTS if signs <= set(columns)), USUAL)
        early = list(islice(table.rows, ROWS_SEARCHED))
        first = [dict(zip(columns, r[1], strict=True)) for r in early if not isinstance(r, Refusal)]
        for row in chain(early, table.rows):
            if isinstance(row, Refusal):
                yield row
            else:
                cells: dict[str, object] = dict(zip(columns, row[1], strict=True))
                if {"Item Type", "Author"} <= cells.keys():  # Zotero parts names only at ";".
                    cells["Author"] = f"{cells['Author']};" if cells["Author"] else ""
                yield Row(row[0], cells, vocabulary, table.sheet, first)


def _distinct(header: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    columns = []
    for place, heading in enumerate(header, 1):
        column = " ".join(heading.split()) or f"Column {place}"
        seen[column] += 1
        columns.append(column if seen[column] == 1 else f"{column} ({seen[column]})")
    return columns
