"""A plain text file is one document, in prose or in the layout of Krapivin's or Hulth's corpus."""

import re

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.columns import Row
from corpus.readers.formats import Rows
from corpus.readers.outline import split_text
from corpus.readers.source import Source

SECTION_MARK = re.compile(r"^--(T|A|B|R|TR|CTR)[^\S\n]*$", re.MULTILINE)
STRAY_ZEROS = 2
MARKED_FIELDS = {"T": "title", "A": "abstract", "B": "body"}
"""The other marks start reference lists."""


def read(source: Source) -> Rows:
    text = "\n".join(map(str.rstrip, source.lines(most=limits.DOCUMENT_CHARACTERS)))
    if text.count("\0", 0, 1000) > STRAY_ZEROS:
        raise InputError("this is not text")
    if SECTION_MARK.match(text.lstrip()):
        yield Row(0, _marked_sections(text))
    elif source.suffix == ".abstr":
        yield Row(0, _title_and_abstract(text))
    else:
        yield Row(0, split_text(text))


def _marked_sections(text: str) -> dict[str, str]:
    _, *parts = SECTION_MARK.split(text)
    cells = dict.fromkeys(MARKED_FIELDS.values(), "")
    for mark, section in zip(parts[::2], parts[1::2], strict=True):
        if mark in MARKED_FIELDS:
            cells[MARKED_FIELDS[mark]] += section
    return cells


def _title_and_abstract(text: str) -> dict[str, str]:
    """Inspec indents the lines that continue a paragraph."""
    title, _, abstract = re.sub(r"\n[\t ]+", " ", text.strip()).partition("\n")
    return {"title": title, "abstract": abstract}
