"""A Word document (DOCX), with the text of its tables and without its headers and footers."""

import io
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.columns import Row
from corpus.readers.formats import Rows
from corpus.readers.isolation import isolated
from corpus.readers.outline import Block, split_blocks
from corpus.readers.source import Source
from corpus.readers.values import POWER, raised

# Word keeps a second copy of each text box for older programs, in a `Fallback`.
UNSEEN = (
    "ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback']"
    " or ancestor::w:sdt[1]/w:sdtPr/w:showingPlcHdr[not(@w:val = '0' or @w:val = 'false')]"
)
RUNS = f"(.//w:r | .//m:r)[not({UNSEEN})]"
"""Tracked insertions, links and equations are text; deletions and a form's prompts are not."""
LATIN = "abcdefghiklmnopqrstuwxyz"
GREEK = "αβχδεφγηικλμνοπθρστυωξψζ"
SYMBOL_FONT = dict(
    zip(f"{LATIN}{LATIN.upper()}°±£³´®", f"{GREEK}{GREEK.upper()}°±≤≥×→", strict=True)
)
"""What Insert Symbol shows for each code of that font."""
HIDDEN = "w:rPr/w:vanish[not(@w:val = '0' or @w:val = 'false')]"


def read(source: Source) -> Rows:
    return (Row(0, cells, typed=True) for cells in isolated(parse, source.read()))


def parse(content: bytes) -> Iterator[dict[str, Any]]:
    import docx

    with zipfile.ZipFile(io.BytesIO(content)) as package:
        if sum(part.file_size for part in package.infolist()) > limits.UNPACKED_BYTES:
            raise InputError(limits.too_large(limits.UNPACKED_BYTES, "unpacked, the document"))
    document = docx.Document(io.BytesIO(content))
    styles = {style.style_id: (style.name or "").lower() for style in document.styles}
    hidden = {style.style_id for style in document.styles if style.element.xpath(HIDDEN)}
    hidden |= {key for key, name in styles.items() if name == "placeholder text"}
    runs: dict[Any, list[str]] = {}
    for run in document.element.body.xpath(RUNS):
        paragraph = next(run.iterancestors("{*}p"), None)
        if paragraph is not None and paragraph.style not in hidden:
            texts = runs.setdefault(paragraph, [])
            texts.append(_text(run, hidden, "".join(texts[-2:])))
    paragraphs = [(styles.get(p.style, ""), "".join(texts)) for p, texts in runs.items()]
    subtitle = ""
    for place, ((above, _), (style, text)) in enumerate(pairwise(paragraphs[:10]), 1):
        if (above, style) == ("title", "subtitle"):
            subtitle, paragraphs[place] = text, ("", "")
    authors = [text for style, text in paragraphs if style in ("author", "authors")]
    blocks = [
        Block(text.strip(), _level(style))
        for style, text in paragraphs
        if text.strip() and style not in ("author", "authors") and not style.startswith("toc ")
    ]
    yield split_blocks(blocks) | {"authors": "; ".join(authors), "subtitle": subtitle}


def _text(run: Any, hidden_styles: set[str], before: str) -> str:
    if not hasattr(run, "style"):  # python-docx has no class for an equation's run.
        return "".join(run.itertext("{*}t"))
    if run.style in hidden_styles or (run.rPr is not None and run.xpath(HIDDEN)):
        return ""
    if symbols := run.xpath("w:sym[@w:font = 'Symbol']/@w:char"):
        return run.text + "".join(
            SYMBOL_FONT.get(chr(int(code, 16) & 0xFF), "") for code in symbols
        )
    is_power = before[-1:].isdigit() and run.rPr is not None and run.rPr.superscript
    return raised(run.text) if is_power and POWER.fullmatch(run.text) else run.text


def _level(style: str) -> int:
    """Word keeps the English names of its built-in styles in every language."""
    if style in ("title", "paper title"):
        return 1
    number = style.removeprefix("heading").strip()
    return int(number) + 1 if style.startswith("heading") and number.isdecimal() else 0
