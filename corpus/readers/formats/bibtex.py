"""BibTeX, an entry at a time: a broken one fails alone, and repeated keys lose nothing."""

import logging
import re
from collections.abc import Iterable, Iterator

import bibtexparser
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry

from corpus.names import is_organisation
from corpus.readers.columns import Row, Vocabulary
from corpus.readers.formats import Rows
from corpus.readers.latex import GROUP, decode
from corpus.readers.record import Refusal
from corpus.readers.source import Source
from corpus.readers.values import COLOUR_CODE

BLOCK = re.compile(
    r"\s*@(?:(?i:string|comment|preamble)\s*[{(]"
    r"|\w+\s*[{(]\s*+(?:[^\s,{}]*\s*(?:,|$)|[^,{}=]*(?:=|,\s*(?:$|\w+\s*=))|\S+\s+\w+\s*=))"
)
"""A wrapped abstract may also start a line with "@", but not with a citation key after it."""
MISSING_COMMA = re.compile(r'(?<=[}"])(?=[ \t]*\n\s*+[a-zA-Z_-]{3,} *= *[{"])')
COMMENT = re.compile(r"\s*@comment\s*\{", re.IGNORECASE)
BRACED_FAMILY = re.compile(r"([^,]+) \{([^{},]+ [^{},]+)\}")
NAME_PART = re.compile(r"(?:^|,)\s*(family|given|prefix|suffix)\s*=\s*((?:\{[^{}]*\}|[^,])*)")
PIECE = re.compile(r'(?<!\\)[{}"#]')
VOCABULARY = Vocabulary(
    id="citation key",
    title="title",
    subtitle="subtitle",
    abstract="abstract",
    authors="author, editor",
    author_ids="orcid-numbers",
    year="year, date",
    keyphrases="author_keywords, keywords, keyword",
    tags="groups, keywords-plus",
    doi="doi",
)

# The parser logs each failure, which we report ourselves with its line.
logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)


def read(source: Source) -> Rows:
    """An entry with a `crossref` takes its year from that entry, which usually comes later."""
    years: dict[object, object] = {}
    waiting = []
    for row in _entries(source):
        if isinstance(row, Row):
            year = years[str(row.cells["citation key"]).lower()] = _year(row)
            if "crossref" in row.cells and not year:
                waiting.append(row)
                continue
        yield row
    for row in waiting:
        row.cells["year"] = years.get(str(row.cells["crossref"]).lower())
        yield row


def _year(row: Row) -> object:
    return row.cells.get("year") or row.cells.get("date")


def _entries(source: Source) -> Rows:
    macros: dict[str, str] = {}
    for line, text in _blocks(enumerate(source.lines(), 1)):
        # The parser would end an entry at any line that starts with "@".
        text = MISSING_COMMA.sub(",", re.sub(r"\n[ \t]*@", " @", COLOUR_CODE.sub("", text)))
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


def _blocks(lines: Iterable[tuple[int, str]], comments: bool = True) -> Iterator[tuple[int, str]]:
    """Each with its first line. A `@comment` may hold whole entries, unless it never closes."""
    block: list[tuple[int, str]] = []
    depth = 0
    for number, line in lines:
        if not depth and BLOCK.match(line):
            if block:
                yield block[0][0], "".join(text for _, text in block)
            block = [(number, line)]
        elif block and not re.match(r"\s*%\s*(?:[@}]|\w+\s*=)", line):
            block.append((number, line))
        if depth or (comments and COMMENT.match(line)):
            depth = max(0, depth + line.count("{") - line.count("}"))
            block = block if depth else []
    if depth:
        yield from _blocks(block[1:], comments=False)
    elif block:
        yield block[0][0], "".join(text for _, text in block)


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
        # A remark after the field before comes as the start of the name.
        name = "".join(field.key.lower().split()[-1:])
        value = " ".join(_expand(field.value, macros).split())
        if name in ("author", "editor"):
            names = split_multiple_persons_names(value)
            cells[name] = list(map(_person, names))
            if "{" not in value and any(map(is_organisation, names)):  # It lacks its braces.
                cells[name] = decode(value, certain=True)
        elif name == "doi":
            cells[name] = re.sub(r"[\\{}]", "", re.sub(r"\\textunderscore\s*", "_", value))
        elif name == "keywords" and name in cells:  # Some publishers repeat it for each keyword.
            cells[name] = f"{cells[name]}; {decode(value, certain=True)}"
        else:
            cells[name] = decode(value, certain=True)
    return cells


def _person(written: str) -> object:
    """What stands between two "and"s. Braces make it one name, whatever it holds."""
    if parts := NAME_PART.findall(written):
        return {part: decode(text, certain=True) for part, text in parts}
    if found := BRACED_FAMILY.fullmatch(written):
        return {"name": decode(f"{found[2]}, {found[1]}", certain=True)}
    name = decode(written, certain=True)
    return {"name": name} if re.fullmatch(GROUP, written) else name
