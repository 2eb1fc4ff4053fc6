"""Leave out lists of citations, and nothing else: a table's column may be headed alike."""

import re
from itertools import takewhile

from corpus.readers.keywords import CLAUSE
from corpus.readers.outline import AUTHOR, REFERENCES, is_citation
from corpus.readers.papers.paragraphs import (
    CAPTION,
    FULL_LINE,
    SAME_SIZE,
    SENTENCE_END,
    Paragraph,
    set_alike,
)
from corpus.readers.values import YEAR

NEXT_PART = re.compile(r"(?i)appendi|supplementary|(?:week|unit|session|module|lecture) \d")
NUMBER = re.compile(r"\[\d{1,3}\]|\(\d{1,3}\)|\d{1,3}\.?(?=\s|$)")
FEWEST_UNHEADED_ENTRIES = 4
LONGEST_GAP = 5
"""Paragraphs between two citations. A hanging indent or a column's end cuts an entry in pieces."""
MOST_CLAUSE_WORDS = 3
"""Such as "we" and "is". A cited title may have a few, and prose about citations has more."""


def without_references(paragraphs: list[Paragraph], size: float) -> list[Paragraph]:
    cited: set[Paragraph] = set()
    for place, heading in enumerate(paragraphs):
        if REFERENCES.fullmatch(heading.text) and not _is_cell(paragraphs, place):
            entries = _entries(paragraphs[place + 1 :], heading, size)
            cited.update([heading, *entries] if entries else [])
    # A table may cut a list in two, and leave the second part without a heading.
    cited |= _unheaded_lists([p for p in paragraphs if p not in cited], size)
    return [paragraph for paragraph in paragraphs if paragraph not in cited]


def _is_cell(paragraphs: list[Paragraph], place: int) -> bool:
    """A column's heading is stored next to the others of its row."""
    line = paragraphs[place].first
    return any(
        other.page == line.page
        and abs(line.step_to(other)) < 1.5
        and not line.overlaps(other)
        and len(other.text) < FULL_LINE
        and not NUMBER.fullmatch(other.text)
        and other.font == line.font
        for neighbour in paragraphs[max(0, place - 1) : place + 2]
        for other in (neighbour.first, neighbour.last)
    )


def _entries(following: list[Paragraph], start: Paragraph, size: float) -> list[Paragraph]:
    """The citations at the start, with their pieces. A figure or a table among them stays."""
    entries: list[Paragraph] = []
    pending: list[Paragraph] = []
    gap = 0
    for place, paragraph in enumerate(following):
        if gap > LONGEST_GAP or _ends_list(paragraph, start, size):
            break
        if CAPTION.match(paragraph.text) or (
            entries and not set_alike(paragraph.lines, entries[0].lines)
        ):
            continue
        gap += 1
        previous = following[place - 1] if place else start
        in_list = bool(entries) and previous in (*entries[-1:], *pending[-1:])
        if _cites(paragraph) or (entries and _is_numbered_like(paragraph, entries[0])):
            entries, pending, gap = [*entries, *pending, paragraph], [], 0
        elif in_list and _is_rest_of(previous, paragraph):
            (pending or entries).append(paragraph)
        elif _opens_citation(following[place : place + 3]):
            entries, pending, gap = [*entries, *pending, paragraph], [], 0
        elif entries and (abs(paragraph.size - size) > SAME_SIZE or YEAR.search(paragraph.text)):
            pending.append(paragraph)
    # The entries' numbers may be stored apart from them.
    near = takewhile(lambda p: entries and p.first.page <= entries[-1].last.page, following)
    return entries + [paragraph for paragraph in near if _is_label(paragraph, entries)]


def _is_label(paragraph: Paragraph, entries: list[Paragraph]) -> bool:
    line = paragraph.first
    return all(map(NUMBER.fullmatch, paragraph.text.split())) and any(
        other.page == line.page
        and abs(line.step_to(other)) < 0.5
        and 0 < other.left - line.left < 4 * other.size
        for entry in entries
        for other in entry.lines
    )


def _is_numbered_like(paragraph: Paragraph, entry: Paragraph) -> bool:
    return all(p.text[:1] in "[(" and NUMBER.match(p.text) for p in (paragraph, entry))


def _opens_citation(pieces: list[Paragraph]) -> bool:
    first, *rest = pieces
    hangs = rest and 0 < first.last.step_to(rest[0].first) < 1.5 and rest[0].left > first.left + 2
    return bool(hangs or _opens_entry(first)) and _cites(*pieces)


def _cites(*pieces: Paragraph) -> bool:
    return is_citation(" ".join(" ".join(piece.text for piece in pieces).split()))


def _opens_entry(paragraph: Paragraph) -> bool:
    return bool(AUTHOR.match(paragraph.text) or NUMBER.match(paragraph.text))


def _is_rest_of(entry: Paragraph, paragraph: Paragraph) -> bool:
    if paragraph.first.bold or len(paragraph.lines) > 4:
        return False
    under = entry.last.page == paragraph.first.page and 0 < entry.last.step_to(paragraph.first) < 2
    hangs = paragraph.left > entry.first.left + 2 or entry.last.left > entry.first.left + 2
    if under and hangs and paragraph.left > entry.last.left - 2:
        return True
    unfinished = not SENTENCE_END.search(entry.text) and not re.search(r"\d$|/\S*$", entry.text)
    return unfinished or paragraph.text[0].islower()


def _ends_list(paragraph: Paragraph, start: Paragraph, size: float) -> bool:
    if NEXT_PART.match(paragraph.text):
        return True
    stands_out = paragraph.first.bold or paragraph.size > size + SAME_SIZE
    as_large = paragraph.size > max(start.size, size) - SAME_SIZE
    bold_authors = AUTHOR.match(paragraph.text) or YEAR.search(paragraph.text)
    return paragraph.is_heading(size) and stands_out and as_large and not bold_authors


def _unheaded_lists(paragraphs: list[Paragraph], size: float) -> set[Paragraph]:
    """Citations under another heading, such as a course's reading, are part of the text."""
    cited: set[Paragraph] = set()
    seen: set[Paragraph] = set()
    for place, paragraph in enumerate(paragraphs[1:], 1):
        if paragraph in seen or not (_opens_entry(paragraph) and _cites(paragraph)):
            continue
        entries = _entries(paragraphs[place:], paragraph, size)
        seen.update(entries)
        before = paragraphs[place - 1]
        introduced = before.is_heading(size) or before.text.endswith(":")
        if not introduced and not NEXT_PART.match(before.text) and _is_long_list(entries):
            cited.update(entries)
    return cited


def _is_long_list(entries: list[Paragraph]) -> bool:
    text = "\n".join(entry.text for entry in entries)
    years = len(YEAR.findall(text))
    authors = sum(bool(AUTHOR.match(line)) for line in text.split("\n"))
    is_prose = len(CLAUSE.findall(text)) > MOST_CLAUSE_WORDS + years / 2
    return min(authors, years) >= FEWEST_UNHEADED_ENTRIES and not is_prose
