"""An item's text as a browser shows it: paragraphs, and where each phrase is in them.

JavaScript counts UTF-16 units, in which an emoji is two. Offsets are converted here, and only here.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TypedDict

from corpus.readers.keywords import move_keyword_line
from corpus.readers.record import PART_SEPARATOR, Record
from extraction.text.matching import Matcher, sentence_around

MOST_MARKS = 2000
SENTENCES = 3
# Lines that are mostly shorter or longer than these were not wrapped: each is a paragraph.
NARROWEST_WRAP, WIDEST_WRAP = 35, 130
LONGEST_HEADING = 70

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
# An HTML parser drops or rewrites some of these, which would shift every offset after them.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]")
_NUMBERED = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*|[IVX]+\.)\.?\s+[A-Z][A-Za-z]")
_BULLET = re.compile(r"[•·▪*–-]\s|\[\d+\]\s+[A-Z]")


class Occurrences(TypedDict):
    count: int
    spans: list[tuple[int, int]]
    sentences: list[tuple[str, str, str]]
    """What comes before the phrase, the phrase, and what comes after."""


@dataclass(frozen=True)
class ShownParagraph:
    start: int
    text: str
    is_heading: bool


@dataclass(frozen=True)
class Section:
    """One document's paragraphs."""

    title: list[ShownParagraph]
    abstract: list[ShownParagraph]
    body: list[ShownParagraph]


def is_heading(line: str) -> bool:
    if len(line) > LONGEST_HEADING or line.endswith((".", ",", ";")):
        return False
    return bool(_NUMBERED.match(line)) or (
        line.isupper() and line.replace(" ", "").isalpha() and len(line) > 6
    )


def _ends_paragraph(line: str, following: str, usual_width: int) -> bool:
    if usual_width > WIDEST_WRAP or _BULLET.match(following):
        return True
    if following[0].islower():
        return False
    if usual_width < NARROWEST_WRAP or is_heading(line) or is_heading(following):
        return True
    fullest = 0.85 if line.endswith((".", ":", "?", "!")) else 0.6 if line[-1].isalpha() else 0
    return following[0].isupper() and len(line) < fullest * usual_width


def paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    """Lines that a typesetter wrapped are run together again."""
    lines = list(_LINE.finditer(text))
    if not lines:
        return
    width = sorted(len(line[0]) for line in lines)[len(lines) * 3 // 4]
    start = lines[0].start()
    for line, following in pairwise(lines):
        is_blank_between = text.count("\n", line.end(), following.start()) > 1
        if is_blank_between or _ends_paragraph(line[0], following[0], width):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()


class ItemText:
    """The texts of one or more documents, one after another, without their keyword lines."""

    def __init__(self, records: Sequence[Record], language: str) -> None:
        self.records = [replace(record) for record in records]
        for record in self.records:
            move_keyword_line(record)
        self.language = language
        self.text = PART_SEPARATOR.join(record.text for record in self.records)
        self._astral = [match.start() for match in _ASTRAL.finditer(self.text)]

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.text, self.language)

    def _units(self, offset: int) -> int:
        return offset + bisect_left(self._astral, offset)

    def sections(self) -> Iterator[Section]:
        offset = 0
        for record in self.records:
            parts = []
            for part in (record.title, record.abstract, record.body):
                parts.append(self._paragraphs(part, offset))
                offset += len(part) + len(PART_SEPARATOR)
            yield Section(*parts)

    def _paragraphs(self, part: str, offset: int) -> list[ShownParagraph]:
        return [
            ShownParagraph(
                self._units(offset + start),
                _CONTROL.sub(" ", part[start:end].replace("\r\n", "\n ")),
                is_heading(part[start:end]),
            )
            for start, end in paragraph_spans(part)
        ]

    def first_place(self, phrase: str) -> int:
        return next((start for start, _ in self.matcher.spans(phrase)), len(self.text))

    def evidence(self, phrase: str, aliases: Sequence[str] = ()) -> Occurrences:
        spans = sorted({span for name in (phrase, *aliases) for span in self.matcher.spans(name)})
        sentences: dict[int, tuple[str, str, str]] = {}
        for start, end in spans:
            left, right = sentence_around(self.text, start, end, reach=160)
            quote = self.text[left:start], self.text[start:end], self.text[end:right]
            sentences.setdefault(left, quote)
            if len(sentences) == SENTENCES:
                break
        return {
            "count": len(spans),
            "spans": [(self._units(start), self._units(end)) for start, end in spans[:MOST_MARKS]],
            "sentences": list(sentences.values()),
        }
