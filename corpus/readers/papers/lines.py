"""The lines of text on a PDF's pages, each with its place, size and weight."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corpus.readers.papers.glyphs import MARK, characters_of, readable

WORD = re.compile(r"[^\s\x02]+\x02?")
"""PDFium writes U+0002, and no line break, for a hyphen that ends a line."""
BOLD = re.compile(rb"bold|black|heavy|demi|medi|cmbx|sfbx|[.-]bd?(?:\+|$)", re.IGNORECASE)
FOOTNOTE_MARK = re.compile(r"(?:[\d,*∗†‡§¶⋆★?)]|[a-z](?![a-z]))+")


@dataclass(frozen=True)
class Line:
    """Measured in points, from the top left corner of the page."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    sizes: frozenset[float] = frozenset()
    """All that stand on its baseline: code and formulas are often set a little off the text's."""


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    lines: list[Line]


def read_page(page: pdfium.PdfPage, number: int) -> Page:
    left, bottom, right, top = page.get_bbox()
    words = list(_words(page.get_textpage(), number, left, top))
    lines = [line for line in map(_join, _group(words)) if line.text.strip(MARK)]
    return Page(right - left, top - bottom, lines)


def commonest_size(lines: Iterable[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]


def _words(text: pdfium.PdfTextPage, page: int, left: float, top: float) -> Iterator[Line]:
    for word in WORD.finditer(characters_of(text)):
        for start, end in _runs(text, word.start(), word.end()):
            size = _size(text, start)
            if not size or not word[0].strip("\0"):
                continue
            x, y = ctypes.c_double(), ctypes.c_double()
            raw.FPDFText_GetCharOrigin(text, start, x, y)
            right = text.get_charbox(end - 1, loose=True)[2]
            spelling = word.string[start:end] + (" " if end == word.end() else "")
            yield Line(
                spelling,
                page,
                x.value - left,
                right - left,
                top - y.value,
                size,
                _bold(text, start),
            )


def _runs(text: pdfium.PdfTextPage, start: int, end: int) -> Iterable[tuple[int, int]]:
    """A word in pieces of one size each, which parts a name from its raised footnote marks."""
    if end - start < 2 or _size(text, start) == _size(text, end - 1) == _size(text, end - 2):
        return [(start, end)]
    seams = [i for i in range(start + 1, end) if _size(text, i) != _size(text, i - 1)]
    return pairwise([start, *seams, end])


def _size(text: pdfium.PdfTextPage, index: int) -> float:
    """The font size scaled by the text matrix; 0 for sideways text, such as a margin's stamp."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, index, matrix)
    if abs(matrix.b) > 0.2 * abs(matrix.a):
        return 0
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    return round(abs(raw.FPDFText_GetFontSize(text, index)) * scale, 1)


def _bold(text: pdfium.PdfTextPage, index: int) -> bool:
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return bool(BOLD.search(name.value))


def _group(words: list[Line]) -> Iterator[list[Line]]:
    line: list[Line] = []
    for word in words:
        if line:
            size = max(word.size, line[-1].size)
            level = abs(word.baseline - line[-1].baseline) < 0.75 * size
            if not level or not -2 * size < word.left - line[-1].right < 1.6 * size:
                yield line
                line = []
        line.append(word)
    if line:
        yield line


def _join(words: list[Line]) -> Line:
    size = commonest_size(words)
    baseline = next(word.baseline for word in words if word.size == size)
    sizes = frozenset(word.size for word in words if abs(word.baseline - baseline) < 1)
    if "".join(word.text for word in words).isupper():
        # Small capitals start each word with a larger letter, which has the line's true size.
        size = max(other for other in sizes if other < 1.4 * size)
    text = "".join(MARK if _is_mark(word, baseline, size) else word.text for word in words)
    bold = 2 * sum(len(word.text) for word in words if word.bold) > len(text)
    left, right = words[0].left, words[-1].right
    return Line(readable(text), words[0].page, left, right, baseline, size, bold, sizes)


def _is_mark(word: Line, baseline: float, size: float) -> bool:
    raised = word.size < 0.85 * size and baseline - word.baseline > 0.2 * size
    return raised and bool(FOOTNOTE_MARK.fullmatch(readable(word.text)))
