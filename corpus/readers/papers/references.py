"""Leave out the reference list, and nothing else: a table's column may be headed alike."""

import re
from collections.abc import Iterator

from corpus.readers.outline import REFERENCES
from corpus.readers.papers.paragraphs import SAME_SIZE, Paragraph
from corpus.readers.values import YEAR

FIRST_ENTRY = re.compile(r"(?:\[1\]|1\.) \S")
APPENDIX = re.compile(r"(?i)appendi|supplementary")
LONGEST_UNDATED = 500
PARAGRAPHS_CHECKED = 8


def without_references(paragraphs: list[Paragraph], size: float) -> Iterator[Paragraph]:
    starts = _starts(paragraphs, size)
    start = None
    for place, paragraph in enumerate(paragraphs):
        if place in starts:
            start = paragraph
        elif start and _ends_list(paragraph, start, size):
            start = None
        if not start:
            yield paragraph


def _starts(paragraphs: list[Paragraph], size: float) -> set[int]:
    headed = [place for place, p in enumerate(paragraphs) if REFERENCES.fullmatch(p.text)]
    if headed:
        full_size = [place for place in headed if paragraphs[place].size > size - SAME_SIZE]
        return set(full_size or headed[-1:])
    # Some journals give the list no heading, only smaller type.
    for place, paragraph in reversed(list(enumerate(paragraphs))):
        if FIRST_ENTRY.match(paragraph.text) and paragraph.size < size - SAME_SIZE:
            entries = paragraphs[place : place + PARAGRAPHS_CHECKED]
            if sum(len(YEAR.findall(entry.text)) for entry in entries) > 3:
                return {place}
    return set()


def _ends_list(paragraph: Paragraph, start: Paragraph, size: float) -> bool:
    text = paragraph.text
    if not paragraph.is_heading(size):
        return len(text) > LONGEST_UNDATED and not YEAR.search(text)
    stands_out = paragraph.first.bold or paragraph.size > size + SAME_SIZE
    as_large = paragraph.size > max(start.size, size) - SAME_SIZE
    return (stands_out and as_large) or bool(APPENDIX.match(text))
