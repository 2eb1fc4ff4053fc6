"""BibTeX, an entry at a time: a broken one fails alone, and repeated keys lose nothing."""

import logging
import re
from collections.abc import Iterable, Iterator

import bibtexparser
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry

from corpus.readers.columns import Row, Vocabulary
from corpus.readers.formats import Rows
from corpus.readers.latex import decode
from corpus.readers.record import Refusal
from corpus.readers.source import Source

BLOCK = re.compile(r"\s*@\w+\s*[{(]")
PIECE = re.compile(r'(?<!\\)[{}"#]')
SLOW_AND_UNUSED = ("cited-references", "references", "affiliation", "funding-text")
VOCABULARY = Vocabulary(
    id="citation key",
    title="title",
    abstract="abstract",
    authors="author, editor",
    author_ids="orcid-numbers",
    year="year, date",
    keyphrases="author_keywords, keywords, keyword, keywords-plus",
    tags="groups",
    doi="doi",
)

# The parser logs each failure, which we report ourselves with its line.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)


def read(source: Source) -> Rows:
    macros: dict[str, str] = {}
    for line, text in _blocks(source.lines()):
        library = bibtexparser.parse_string(text, parse_stack=[])
        macros |= {macro.key.lower(): _expand(macro.value, macros) for macro in library.strings}
        entries = list(library.entries)
        for failure in library.failed_blocks:
            if isinstance(failure.ignore_error_block, Entry):  # It merely repeats a key or a field.
                entries.append(failure.ignore_error_block)
            else:
                yield Refusal(source.name, line, "the entry lacks a brace, a quote or a comma")
        for entry in entries:
            yield Row(line, _cells(entry, macros), VOCABULARY)


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    start = 0
    block: list[str] = []
    for number, line in enumerate(lines, 1):
        if BLOCK.match(line):
            if block:
                yield start, "".join(block)
            start, block = number, []
        if start and not re.match(r"\s*%\s*(?:[@}]|\w+\s*=)", line):
            block.append(line)
    if block:
        yield start, "".join(block)


def _expand(value: str, macros: dict[str, str]) -> str:
    """The text of a value such as `acl # " (Short) " # {Papers}`."""
    pieces, start, depth, quoted = [], 0, 0, False
    for mark in PIECE.finditer(value):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            pieces.append(value[start : mark.start()].strip())
            start = mark.end()
    pieces.append(value[start:].strip())
    return "".join(
        piece[1:-1] if piece.startswith(("{", '"')) else macros.get(piece.lower(), piece)
        for piece in pieces
    )


def _cells(entry: Entry, macros: dict[str, str]) -> dict[str, object]:
    cells: dict[str, object] = {"citation key": entry.key}
    for field in entry.fields:
        name, value = field.key.lower(), " ".join(_expand(field.value, macros).split())
        if name in ("author", "editor"):
            names = split_multiple_persons_names(value)
            cells[name] = [decode(person) for person in names if person != "others"]
        elif name == "doi":
            cells[name] = re.sub(r"[\\{}]", "", re.sub(r"\\textunderscore\s*", "_", value))
        elif name == "keywords" and name in cells:  # Some publishers repeat it for each keyword.
            cells[name] = f"{cells[name]}; {decode(value)}"
        else:
            cells[name] = value if name in SLOW_AND_UNUSED else decode(value)
    return cells
