"""A hierarchy from a file: a table of contents, a parent-child table or a SKOS scheme.

Contents are numbered or indented, as copied from a book or typed by hand. A table has a header,
or two bare columns.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.record import Refusal
from corpus.readers.source import Source
from corpus.readers.tables import ROWS_SEARCHED, Cells, read_columns, read_tables
from corpus.readers.values import column_key, one_line
from extraction.text.keys import phrase_key
from groups.hierarchy.taxonomy import Taxonomy

MARKER = re.compile(r"(#+)\s+|(?:[-*+•◦▪–]|\(?[a-z]\)|[a-z]\.|[ivx]+[.)])\s+")
NUMBER = re.compile(
    r"(?:(?i:part|book)\s+(?P<part>\d+|[IVX]+|[A-Z])\b"
    r"|(?i:chapter|section|unit|module|week|lecture|appendix)\s+(?P<named>(?:\d+|[IVX]+|[A-Z])(?:\.\d+)*)\b"
    r"|(?P<plain>\d{1,3}(?:\.\d+)*|[A-Z](?:\.\d+)+|[IVX]+(?=[.)])|[A-Z](?=[.)]))(?=[.):]|\s))"
    r"[.):]?\s*(?:[-–—]\s+)?"
)
PAGE = re.compile(r"\d{1,4}|[ivx]+")
# Headings that name a part of any book, not a topic.
FURNITURE = re.compile(
    r"(?:table of )?contents|preface|foreword|introduction|overview|background|preliminaries"
    r"|motivation|basics|basic ideas?|definitions?|examples?|exercises|problems|solutions"
    r"|summary|discussion|conclusions?|notation|further reading|(?:bibliographic(?:al)? )?notes"
    r"|references|bibliography|index|glossary|appendix|appendices|acknowledge?ments?|",
    re.IGNORECASE,
)
LEAD_IN = re.compile(r"^(?:example|case study):\s*", re.IGNORECASE)


class Heading(NamedTuple):
    indent: int
    level: int | None
    """The depth that its number or its run of # gives."""
    text: str


def _read_contents(text: str) -> Taxonomy:
    headings = [_heading(line) for line in text.splitlines() if line.strip()]
    paged = 2 * sum(_has_page(each.text) for each in headings) > len(headings)
    labels, links = {}, []
    above: list[tuple[tuple[int, int], str]] = []
    for line, (depth, each) in enumerate(zip(_depths(headings), headings, strict=True)):
        while above and above[-1][0] >= depth:
            above.pop()
        label = _topic_name(each.text, paged)
        if FURNITURE.fullmatch(label):
            continue
        topic = f"{line:07}"
        labels[topic] = label
        links += [(parent, topic) for _, parent in above[-1:]]
        above.append((depth, topic))
    return Taxonomy.of(links, labels)


def _heading(line: str) -> Heading:
    line = line.expandtabs(4).rstrip()
    text = line.lstrip()
    indent, level = len(line) - len(text), None
    if marker := MARKER.match(text):
        text, level = text[marker.end() :], len(marker[1]) if marker[1] else None
    if number := NUMBER.match(text):
        text = text[number.end() :]
        level = level or (
            0 if number["part"] else (number["named"] or number["plain"]).count(".") + 1
        )
    return Heading(indent, level, " ".join(text.replace("\0", "").split()))


def _depths(headings: list[Heading]) -> list[tuple[int, int]]:
    """Numbers decide where they have several levels; otherwise indentation does."""
    numbered = len({each.level for each in headings} - {None}) > 1
    found, level = [], 0
    for each in headings:
        if each.level is None:
            # An unnumbered line belongs to the numbered heading before it.
            found.append((level, each.indent + 1) if numbered else (each.indent, 1))
        else:
            level = each.level
            found.append((level, 0) if numbered else (each.indent, 0))
    return found


def _has_page(text: str) -> bool:
    return bool(PAGE.fullmatch(re.split(r"[ .…·]", text)[-1]))


def _topic_name(text: str, paged: bool) -> str:
    if paged and _has_page(text):
        text = text.removesuffix(re.split(r"[ .…·]", text)[-1])
    return LEAD_IN.sub("", text.rstrip(" .…·,*"))


COLUMNS = {
    "parent": ["broader", "broader term", "hypernym", "parent topic"],
    "child": ["narrower", "narrower term", "hyponym", "child topic", "term", "topic"],
}
SECTION_NUMBER = re.compile(r"\d+(?:\.\d+)*\.?")


def _is_tabbed_table(text: str) -> bool:
    """In a table of contents, tabs indent, or set off a section's number or its page."""
    rows = [line.rstrip().split("\t") for line in text.splitlines() if line.strip()]
    worded = sum(len(row) == 2 and all(re.search(r"[^\W\d]", cell) for cell in row) for row in rows)
    return 2 * worded > len(rows)


def _read_links(source: Source, language: str) -> Taxonomy:
    rows = list(_all_rows(source))
    if any(_is_header(cells) for _, cells in rows[:ROWS_SEARCHED]):
        named = read_columns(source, COLUMNS, required=COLUMNS)
        links = [(cells["parent"], cells["child"]) for _, cells in named]
    elif numbered := sections(rows):
        return _read_contents("\n".join(numbered))
    else:
        links = [link for row in rows if (link := _bare_link(*row))]
    # A topic is known by its key, so "Neural networks" and "neural network" are one.
    keys = {label: phrase_key(label, language) for link in links for label in link}
    labels = {key: one_line(label) for label, key in reversed(keys.items())}
    keyed = ((keys[parent], keys[child]) for parent, child in links)
    return Taxonomy.of(filter(all, keyed), labels)


def _all_rows(source: Source) -> Iterator[Cells]:
    for table in read_tables(source):
        for row in table.rows:
            if isinstance(row, Refusal):
                raise InputError(f"line {row.line}: {row.cause}")
            yield row


def _is_header(cells: list[str]) -> bool:
    headings = {column_key(cell) for cell in cells}
    return all(headings & set(map(column_key, (name, *more))) for name, more in COLUMNS.items())


def sections(rows: list[Cells]) -> list[str]:
    """The lines of a table of contents that was kept as a table; none if this is no such table."""
    lines = [one_line(" ".join(row[:2])) for _, row in rows if SECTION_NUMBER.fullmatch(row[0])]
    return lines if 2 * len(lines) > len(rows) else []


def _bare_link(line: int, cells: list[str]) -> tuple[str, str] | None:
    filled = [cell for cell in cells if cell]
    if len(filled) > 2:
        raise InputError(
            f'line {line} has {len(filled)} cells; head two columns "parent" and "child"'
        )
    return (filled[0], filled[1]) if len(filled) == 2 else None


LARGEST_FILE = 20 * limits.MEGABYTE


def _read_text(source: Source, language: str) -> Taxonomy:
    text = source.text()
    return _read_links(source, language) if _is_tabbed_table(text) else _read_contents(text)


def _read_rdf(source: Source, language: str) -> Taxonomy:
    from groups.hierarchy.skos import read_skos

    return read_skos(source, language)


READERS = {
    **dict.fromkeys((".txt", ".md"), _read_text),
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".xls", ".ods"), _read_links),
    **dict.fromkeys((".rdf", ".xml", ".skos", ".ttl", ".nt"), _read_rdf),
}


def read_hierarchy(file: Source | Path | str, language: str = "en") -> Taxonomy:
    source = Source.of(file)
    try:
        if (suffix := source.suffix or ".txt") not in READERS:
            raise InputError(f"a hierarchy must be a {', '.join(READERS)} file")
        if len(source.head(LARGEST_FILE + 1)) > LARGEST_FILE:
            raise InputError(limits.too_large(LARGEST_FILE))
        return READERS[suffix](source, language)
    except InputError as error:
        raise InputError(f"{source.name}: {str(error).removeprefix(f'{source.name}: ')}") from None
