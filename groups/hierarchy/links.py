"""Parent-child tables, with a header or as two bare columns."""

import re
from collections.abc import Iterator

from corpus.errors import InputError
from corpus.readers.record import Refusal
from corpus.readers.source import Source
from corpus.readers.tables import ROWS_SEARCHED, Cells, read_columns, read_tables
from corpus.readers.values import column_key, one_line
from extraction.text.keys import phrase_key
from groups.hierarchy.contents import read_contents
from groups.hierarchy.taxonomy import Taxonomy

COLUMNS = {
    "parent": ["broader", "broader term", "hypernym", "parent topic"],
    "child": ["narrower", "narrower term", "hyponym", "child topic", "term", "topic"],
}
SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)*\.?")


def is_tabbed_table(text: str) -> bool:
    """In a table of contents, tabs indent, or set off a section's number or its page."""
    rows = [line.rstrip().split("\t") for line in text.splitlines() if line.strip()]
    worded = sum(len(row) == 2 and all(re.search(r"[^\W\d]", cell) for cell in row) for row in rows)
    return 2 * worded > len(rows)


def read_links(source: Source, language: str) -> Taxonomy:
    rows = list(all_rows(source))
    if any(is_header(cells) for _, cells in rows[:ROWS_SEARCHED]):
        named = read_columns(source, COLUMNS, required=COLUMNS)
        links = [(cells["parent"], cells["child"]) for _, cells in named]
    elif numbered := sections(rows):
        return read_contents("\n".join(numbered))
    else:
        links = [link for row in rows if (link := bare_link(*row))]
    # A topic is known by its key, so "Neural networks" and "neural network" are one.
    keys = {label: phrase_key(label, language) for link in links for label in link}
    labels = {key: one_line(label) for label, key in reversed(keys.items())}
    keyed = ((keys[parent], keys[child]) for parent, child in links)
    return Taxonomy.of(filter(all, keyed), labels)


def all_rows(source: Source) -> Iterator[Cells]:
    for table in read_tables(source):
        for row in table.rows:
            if isinstance(row, Refusal):
                raise InputError(f"line {row.line}: {row.cause}")
            yield row


def is_header(cells: list[str]) -> bool:
    headings = {column_key(cell) for cell in cells}
    return all(headings & set(map(column_key, (name, *more))) for name, more in COLUMNS.items())


def sections(rows: list[Cells]) -> list[str]:
    """The lines of a table of contents that was kept as a table; none if this is no such table."""
    lines = [one_line(" ".join(row[:2])) for _, row in rows if SECTION_NUMBER.fullmatch(row[0])]
    return lines if 2 * len(lines) > len(rows) else []


def bare_link(line: int, cells: list[str]) -> tuple[str, str] | None:
    filled = [cell for cell in cells if cell]
    if len(filled) > 2:
        raise InputError(
            f'line {line} has {len(filled)} cells; head two columns "parent" and "child"'
        )
    return (filled[0], filled[1]) if len(filled) == 2 else None
