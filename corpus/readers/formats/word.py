"""A Word document (DOCX), with the text of its tables and without its headers and footers."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from corpus.errors import InputError
from corpus.readers import limits
from corpus.readers.columns import Row
from corpus.readers.formats import Rows
from corpus.readers.isolation import isolated
from corpus.readers.outline import Block, split_blocks
from corpus.readers.source import Source

# Tracked insertions and links are text; deleted and moved-away runs, and text boxes, are not.
RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)][count(ancestor::w:p) = 1]"


def read(source: Source) -> Rows:
    if source.head(4) == b"\xd0\xcf\x11\xe0":
        raise InputError("it is locked with a password, or in Word's old format; save it as DOCX")
    return (Row(0, cells) for cells in isolated(parse, source.read()))


def parse(content: bytes) -> Iterator[dict[str, Any]]:
    import docx

    with zipfile.ZipFile(io.BytesIO(content)) as package:
        if sum(part.file_size for part in package.infolist()) > limits.UNPACKED_BYTES:
            raise InputError(limits.too_large(limits.UNPACKED_BYTES, "unpacked, the document"))
    document = docx.Document(io.BytesIO(content))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    paragraphs = [
        (styles.get(paragraph.style, ""), "".join(run.text for run in paragraph.xpath(RUNS)))
        for paragraph in document.element.body.xpath(".//w:p[not(ancestor::w:p)]")
    ]
    authors = [text for style, text in paragraphs if style in ("author", "authors")]
    blocks = [
        Block(text.strip(), _level(style))
        for style, text in paragraphs
        if text.strip() and style not in ("author", "authors") and not style.startswith("toc ")
    ]
    yield split_blocks(blocks) | {"authors": "; ".join(authors)}


def _level(style: str) -> int:
    """Word keeps the English names of its built-in styles in every language."""
    if style in ("title", "paper title"):
        return 1
    number = style.removeprefix("heading").strip()
    return int(number) + 1 if style.startswith("heading") and number.isdecimal() else 0
