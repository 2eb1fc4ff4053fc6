"""The lines of text on a PDF's pages, each with its place, size and weight, in the order in which
they are read.
"""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import pypdfium2 as pdfium
import pypdfium2.raw as raw

MARK = "\u2063"
"""Stands for a raised footnote mark, which parts two names even where no comma does."""
GAP = "\u2003"
"""Stands for a wide space or a symbol with no character, either of which may part a list."""
LIGATURES, MATHS_ALPHABETS = range(0xFB00, 0xFB07), range(0x1D400, 0x1D800)
PLAIN = {code: unicodedata.normalize("NFKC", chr(code)) for code in (*LIGATURES, *MATHS_ALPHABETS)}
COMBINING = "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0327\u030b"
ACCENTS = dict(zip("´`¨ˆ˜ˇ˘˚¸˝", COMBINING, strict=True))
FARTHEST_ACCENT = 90
INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\xad\ue000-\uf8ff\ufffd-\uffff]")


def characters_of(text: pdfium.PdfTextPage) -> str:
    """One character for each of PDFium's indices, with accents on their letters."""
    codes = (raw.FPDFText_GetUnicode(text, index) for index in range(text.count_chars()))
    characters = [chr(code) if code < 0x110000 else " " for code in codes]
    for index, character in enumerate(characters):
        if character in ACCENTS and (place := _letter_under(text, characters, index)) is not None:
            letter = characters[place].replace("ı", "i") + ACCENTS[character]
            characters[place], characters[index] = unicodedata.normalize("NFC", letter)[0], "\0"
            _close_up(text, characters, place)
    return "".join(characters).replace("\ufffe", "\x02")


def _close_up(text: pdfium.PdfTextPage, characters: list[str], letter: int) -> None:
    """PDFium takes the step back from an accent for a space, as in "M éxico"."""
    if letter > 1 and characters[letter - 1] == " " and characters[letter - 2].isalpha():
        left, _, right, _ = text.get_charbox(letter, loose=True)
        if abs(left - text.get_charbox(letter - 2, loose=True)[2]) < (right - left) / 4:
            characters[letter - 1] = "\0"


def _letter_under(text: pdfium.PdfTextPage, characters: list[str], accent: int) -> int | None:
    """Older TeX fonts draw "é" as two glyphs, and the accent may be stored words later."""
    left, bottom, right, _ = text.get_charbox(accent)
    for place in range(min(accent + 2, len(characters) - 1), max(accent - FARTHEST_ACCENT, -1), -1):
        if place != accent and characters[place].isalpha():
            box = text.get_charbox(place)
            if box[0] <= (left + right) / 2 <= box[2] and box[1] - 4 < bottom < box[3] + 4:
                return place
    return None


def readable(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = re.sub(r"[\x02\xad]\s*$|[\u2010\u2011]", "-", text).translate(PLAIN)
    text = unicodedata.normalize("NFC", text)
    stretches = (" ".join(stretch.split()) for stretch in INVISIBLE.sub("", text).split(GAP))
    return GAP.join(filter(None, stretches)) + GAP * text.endswith(GAP)


T = TypeVar("T")
WORD = re.compile(r"[^\s\x02]+\x02?")
"""PDFium writes U+0002, and no line break, for a hyphen that ends a line."""
BOLD = re.compile(r"bold|black|heavy|demi|medi|cmbx|sfbx|[.-]b[di]?(?:\+|$)", re.IGNORECASE)
FOOTNOTE_MARK = re.compile(r"(?:[\d,;*∗⁎†‡§¶#⋆★☆?)]|(?<=\d)[–-](?=\d)|[a-z](?![a-z]))+")
BEFORE_EXPONENT = re.compile(r"(?:(?<![\w.,])10|(?<![^\W\d])(?:[kcdmnμµ]?m|ft|[rRχI]))$")
ELEMENT = re.compile(r"[A-Z][a-z]?\b(?!\.? ?[A-Z][a-z.])")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
FEWEST_NUMBERED_LINES = 20
SPACED_HEADINGS = {"abstract", "summary", "keywords", "articleinfo", "introduction", "references"}
"""Elsevier and Wiley, among others, set these letter by letter."""


@dataclass(frozen=True)
class Line:
    """Measured in points, from the top left corner of the page."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    font: str
    sizes: frozenset[float] = frozenset()
    """All that stand on its baseline: code and formulas are often set a little off the text's."""
    fonts: frozenset[str] = frozenset()

    @property
    def bold(self) -> bool:
        return _is_bold(self.font)

    def overlaps(self, other: "Line") -> bool:
        """Whether one could stand under the other."""
        return self.left < other.right and other.left < self.right

    def step_to(self, other: "Line") -> float:
        """How far down the other's baseline is, in sizes of type."""
        return (other.baseline - self.baseline) / max(self.size, other.size)


@dataclass(frozen=True)
class PdfPage:
    width: float
    height: float
    lines: list[Line]


def read_page(page: pdfium.PdfPage, number: int) -> PdfPage:
    left, bottom, right, top = page.get_bbox()
    words = _unnumbered(list(_words(page.get_textpage(), number, left, top)))
    lines = [line for line in map(_join, _group(words)) if line.text.strip(MARK + GAP)]
    return PdfPage(right - left, top - bottom, lines)


def _unnumbered(words: list[Line]) -> list[Line]:
    """A manuscript's line numbers stand so close to its lines that they would join them."""
    left = min((word.left for word in words if not word.text.strip().isdecimal()), default=0)
    numbers = [word for word in words if word.right < left]
    values = sorted(int(word.text[:9]) for word in numbers if word.text.strip().isdecimal())
    counted = [after for before, after in pairwise(values) if after == before + 1]
    # A table of weeks counts too, but not as far.
    if len(counted) < 3 or max(counted) < FEWEST_NUMBERED_LINES:
        return words
    return [word for word in words if word.right >= left]


def commonest_size(lines: Iterable[Line]) -> float:
    return _commonest((line.size, line) for line in lines)


def commonest_font(lines: Iterable[Line]) -> str:
    return _commonest((line.font, line) for line in lines)


def _commonest(pairs: Iterable[tuple[T, Line]]) -> T:
    letters: dict[T, int] = {}
    for value, line in pairs:
        letters[value] = letters.get(value, 0) + len(line.text)
    return max(letters, key=letters.__getitem__)


def line_under(line: Line, lines: Iterable[Line]) -> Line | None:
    under = (x for x in lines if x.page == line.page and line.step_to(x) > 0.5 and line.overlaps(x))
    return min(under, key=lambda x: (round(x.baseline), x.left), default=None)


def line_after(line: Line, lines: Iterable[Line]) -> Line | None:
    """The nearest on its right."""
    level = (x for x in lines if x.page == line.page and abs(line.step_to(x)) < 0.5)
    return min((x for x in level if x.left > line.left), key=lambda x: x.left, default=None)


def _words(text: pdfium.PdfTextPage, page: int, left: float, top: float) -> Iterator[Line]:
    for word in WORD.finditer(characters_of(text)):
        for start, end in _runs(text, word.start(), word.end()):
            size = _size(text, start)
            if not size or (word[0] == "\0" and raw.FPDFText_GetUnicode(text, start)):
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
                _font(text, start),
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


def _font(text: pdfium.PdfTextPage, index: int) -> str:
    """Without the six letters that name a subset of it."""
    name = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text, index, name, len(name), None)
    return re.sub(r"^[A-Z]{6}\+", "", name.value.decode("latin-1"))


@lru_cache(maxsize=256)
def _is_bold(font: str) -> bool:
    return bool(BOLD.search(font))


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
    text = readable("".join(_spellings(words, baseline, size)))
    left, right = words[0].left, words[-1].right
    if (squeezed := "".join(text.split())).lower().rstrip(":") in SPACED_HEADINGS:
        spaced = right - left > 0.65 * size * len(squeezed)
        text = squeezed.capitalize() if squeezed.islower() and spaced else squeezed
    fonts = frozenset(word.font for word in words if word.size == size)
    return Line(
        text, words[0].page, left, right, baseline, size, commonest_font(words), sizes, fonts
    )


def _spellings(words: list[Line], baseline: float, size: float) -> Iterator[str]:
    gaps = [0, *(after.left - before.right for before, after in pairwise(words)), 0]
    usual = min((gap for gap in gaps if gap > 0.1 * size), default=0)
    for place, word in enumerate(words):
        if gaps[place] > max(0.8 * size, 2.5 * usual):
            yield GAP
        if word.text.endswith(" ") and len(word.text) == 2 and not readable(word.text):
            yield GAP if gaps[place] > 0.1 * size else " "
        elif not _is_mark(word, baseline, size):
            yield word.text
        elif _is_superscript(words, place):
            apart = gaps[place + 1] > 0.15 * size
            yield word.text.strip().translate(SUPERSCRIPTS) + " " * apart
        else:
            yield MARK


def _is_mark(word: Line, baseline: float, size: float) -> bool:
    raised = word.size < 0.85 * size and baseline - word.baseline > 0.2 * size
    return raised and bool(FOOTNOTE_MARK.fullmatch(readable(word.text)))


def _is_superscript(words: list[Line], place: int) -> bool:
    """A raised number is part of the text in "10⁹", "m²" and "¹³C"."""
    if not place or not words[place].text.strip().isdecimal():
        return False
    before, after = words[place - 1].text, "".join(word.text for word in words[place + 1 :][:3])
    isotope = before.endswith(" ") and words[place].text.isdecimal() and ELEMENT.match(after)
    return bool(isotope or BEFORE_EXPONENT.search(before))


MARGIN = 0.1
PAGE_NUMBER = re.compile(r"(?i)[-–\s]*(?:page\s*)?\d{1,5}(?:\s*(?:/|of)\s*\d+)?[-–\s]*")
PAGE_TURN = re.compile(r"(?i)\(continued(?: on next page| from previous page)?\)")
SAME_HEIGHT = 4


def furniture(pages: list[PdfPage]) -> set[Line]:
    """Page and line numbers, and heads and feet that recur at one height but for their numbers."""
    marginal = [line for page in pages for line in _in_margins(page)]
    seen: dict[tuple[str, int], set[int]] = defaultdict(set)
    for line in marginal:
        for shift in range(-SAME_HEIGHT, SAME_HEIGHT + 1):
            seen[_wording(line), round(line.baseline) + shift].add(line.page)
    least = 2 if len(pages) < 8 else 3
    recurring = {x for x in marginal if len(seen[_wording(x), round(x.baseline)]) >= least}
    numbers = {line for line in marginal if PAGE_NUMBER.fullmatch(line.text)}
    turns = {line for page in pages for line in page.lines if PAGE_TURN.fullmatch(line.text)}
    return recurring.union(numbers, turns, *map(_line_numbers, pages))


def _line_numbers(page: PdfPage) -> list[Line]:
    """A manuscript's, which count upwards in a side margin, or a page number that is set there."""
    words = [line for line in page.lines if not line.text.isdecimal()]
    left = min((line.left for line in words), default=0)
    right = max((line.right for line in words), default=page.width)
    outside = [x for x in page.lines if x.text.isdecimal() and (x.right < left or x.left > right)]
    edge = MARGIN * page.width
    at_edge = [x for x in outside if x.right < edge or x.left > page.width - edge]
    return outside if len(outside) > 4 else at_edge


def _in_margins(page: PdfPage) -> list[Line]:
    """The lines near the top or the bottom, of the sheet or of what is printed on it."""
    heights = [line.baseline for line in page.lines]
    top = max(MARGIN * page.height, min(heights, default=0) + SAME_HEIGHT)
    bottom = min((1 - MARGIN) * page.height, max(heights, default=0) - SAME_HEIGHT)
    return [line for line in page.lines if not top < line.baseline < bottom]


def _wording(line: Line) -> str:
    return re.sub(r"[\d\s]+", "", line.text)


def reading_order(page: PdfPage) -> list[Line]:
    """Typesetters store text as it is read. Some programs store two columns row by row."""
    middle = page.width / 2
    sides = [
        line.left > middle
        for line in page.lines
        if line.right - line.left > page.width / 4 and not line.left < middle < line.right
    ]
    if sum(before != after for before, after in pairwise(sides)) <= max(2, len(sides) / 4):
        return page.lines
    ordered: list[Line] = []
    right: list[Line] = []
    for line in sorted(page.lines, key=lambda line: (round(line.baseline), line.left)):
        if line.left > middle:
            right.append(line)
            continue
        if line.right > middle:
            ordered, right = ordered + right, []
        ordered.append(line)
    return ordered + right
