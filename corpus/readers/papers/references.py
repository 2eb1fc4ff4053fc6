"""Leave out the reference list, and nothing else: a table's column may be headed alike."""

import re
from collections.abc import Iterator

from corpus.readers.keywords import CLAUSE
from corpus.readers.outline import REFERENCES
from corpus.readers.papers.paragraphs import SAME_SIZE, Paragraph
from corpus.readers.values import YEAR

APPENDIX = re.compile(r"(?i)appendi|supplementary")
LONGEST_UNDATED = 500
NAME = r"(?:(?:van|von|de|der|den) )*[A-ZÀ-ÞĀ-ž][\w’'-]+"
ENTRY = re.compile(
    r"(?:\[[\w+ ]{1,12}\] ?|\(?\d{1,3}[.)]? ?)?"
    rf"(?:{NAME},? (?:[A-Z]\b|[A-Z]{{2,3}}[,.: ])"  # Lee, K. and Lee KJ
    rf"|(?:[A-Z][. -]{{1,2}}){{1,4}}[A-Z]? ?{NAME}"  # K. J. Lee
    rf"|{NAME},? (?:[A-Z]\.? |{NAME} )?{NAME}(?:[,.]| and ))"  # Kim J. Lee and Lee, Kim
)
FIRST_ENTRY = re.compile(r"(?:\[1\]|1\.) \S")
FEWEST_ENTRIES = 4
MOST_UNDATED_PARAGRAPHS = 3
MOST_CLAUSE_WORDS = 3
"""Such as "we" and "is". A cited title may have a few, and prose about citations has more."""


def without_references(paragraphs: list[Paragraph], size: float) -> Iterator[Paragraph]:
    headed = [place for place, p in enumerate(paragraphs) if REFERENCES.fullmatch(p.text)]
    full_size = [place for place in headed if paragraphs[place].size > size - SAME_SIZE]
    small = [place for place in headed if any(map(_is_entry, paragraphs[place + 1 : place + 2]))]
    if starts := full_size or small[-1:]:
        return _without_sections(paragraphs, set(starts), size)
    return _without_unheaded_lists(paragraphs, size)


def _is_entry(paragraph: Paragraph) -> bool:
    return bool(ENTRY.match(paragraph.text) or FIRST_ENTRY.match(paragraph.text))


def _without_sections(
    paragraphs: list[Paragraph], starts: set[int], size: float
) -> Iterator[Paragraph]:
    start = None
    for place, paragraph in enumerate(paragraphs):
        if place in starts:
            start = paragraph
        elif start and _ends_list(paragraph, start, size):
            start = None
        if not start:
            yield paragraph


def _without_unheaded_lists(paragraphs: list[Paragraph], size: float) -> Iterator[Paragraph]:
    """Citations under another heading, such as a course's reading, are part of the text."""
    place = 0
    while place < len(paragraphs):
        end = _end_of_citations(paragraphs, place, size)
        run = paragraphs[place : max(end, place + 1)]
        follows_text = place and not _introduces(paragraphs[place - 1], size)
        if not (end > place and follows_text and _are_citations(run)):
            yield from run
        place += len(run)


def _introduces(paragraph: Paragraph, size: float) -> bool:
    return paragraph.is_heading(size) or paragraph.text.endswith(":")


def _end_of_citations(paragraphs: list[Paragraph], start: int, size: float) -> int:
    """The place after the last dated paragraph of a run that opens with an author's name."""
    end = start
    if _is_entry(paragraphs[start]):
        for place in range(start, len(paragraphs)):
            paragraph = paragraphs[place]
            years = len(YEAR.findall(paragraph.text))
            if (
                place - end > MOST_UNDATED_PARAGRAPHS
                or (_ends_list(paragraph, paragraphs[start], size) and not _is_entry(paragraph))
                or len(CLAUSE.findall(paragraph.text)) > MOST_CLAUSE_WORDS + years // 4
            ):
                break
            end = place + 1 if years else end
    return end


def _are_citations(run: list[Paragraph]) -> bool:
    text = "\n".join(paragraph.text for paragraph in run)
    entries = sum(bool(ENTRY.match(line)) for line in text.split("\n"))
    dated = min(entries, len(YEAR.findall(text)))
    return dated >= FEWEST_ENTRIES and len(text) < LONGEST_UNDATED * dated


def _ends_list(paragraph: Paragraph, start: Paragraph, size: float) -> bool:
    text = paragraph.text
    if not paragraph.is_heading(size):
        return len(text) > LONGEST_UNDATED and not YEAR.search(text)
    stands_out = paragraph.first.bold or paragraph.size > size + SAME_SIZE
    as_large = paragraph.size > max(start.size, size) - SAME_SIZE
    return (stands_out and as_large) or bool(APPENDIX.match(text))
