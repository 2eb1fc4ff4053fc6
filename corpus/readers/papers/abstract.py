"""Where a paper's abstract is, with or without a heading."""

import re

from corpus.readers.keywords import LABEL
from corpus.readers.outline import ABSTRACT, FIRST_SECTION, LONGEST_ABSTRACT
from corpus.readers.papers.glyphs import MARK
from corpus.readers.papers.lines import Line
from corpus.readers.papers.paragraphs import SAME_SIZE, SENTENCE_END, Paragraph, set_alike

HEADING = re.compile(
    rf"{ABSTRACT.pattern}|(?:ABSTRACT|Abstract) (?=[A-Z])|S(?i:ummary)(?:\n|[:.—] ?)"
)
STRUCTURE = re.compile(
    r"(?i)(?:background|objectives?|aims?|purpose|(?:materials and )?methods?|results|findings"
    r"|conclusions?|design|setting|interpretation)(?: and \w+)?[:.]?"
)
AFTER_ABSTRACT = re.compile(
    r"©|(?:Copyright|Citation|Subjects|CCS C|ACM Reference|Categories and Subject|General Terms"
    r"|Received|JEL|AMS|MSC)"
)
LICENCE = re.compile(r"©|Creative\sCommons|[Oo]pen[\s-]access\sarticle|Permission\sto\smake")
PAGES_SEARCHED = 2
SHORTEST = 200


def find_abstract(paragraphs: list[Paragraph], body_size: float) -> tuple[int, int]:
    """The range of its paragraphs, heading included. It is empty if there is no abstract."""
    early = [p for p in paragraphs if p.first.page < paragraphs[0].first.page + PAGES_SEARCHED]
    introduction = next((i for i, p in enumerate(early) if _opens_body(p, body_size)), None)
    for start, paragraph in enumerate(early):
        heading = HEADING.match(f"{paragraph.text}\n")
        late_summary = heading and heading[0][0] == "S" and introduction is not None
        if heading and not (late_summary and start > (introduction or 0)):
            return start, _end(early, start + (heading.end() >= len(paragraph.text)), body_size)
    for start, paragraph in enumerate(early[:introduction]):
        if is_prose(paragraph):
            end = _end(early, start, body_size)
            set_apart = abs(paragraph.size - body_size) > SAME_SIZE or paragraph.first.bold
            if set_apart or (introduction is not None and end - start < 4):
                return start, end
            has_byline = any(MARK in line.text for p in early[:start] for line in p.lines)
            if has_byline and not any(p.is_heading(body_size) for p in early[:start]):
                return start, start + 1  # A letter's lead paragraph stands for its abstract.
            break
    return 0, 0


def is_prose(paragraph: Paragraph) -> bool:
    words = paragraph.text.split()
    plain = sum(word.islower() for word in words) > 0.6 * len(words)
    return (
        len(paragraph.text) > SHORTEST and plain and not LICENCE.search(paragraph.text[:SHORTEST])
    )


def _opens_body(paragraph: Paragraph, body_size: float) -> bool:
    return paragraph.is_heading(body_size) and bool(FIRST_SECTION.fullmatch(paragraph.text))


def _end(paragraphs: list[Paragraph], first: int, body_size: float) -> int:
    length = 0
    structured = first < len(paragraphs) and STRUCTURE.fullmatch(paragraphs[first].text)
    opening: list[Line] = []
    for place in range(first, len(paragraphs)):
        paragraph = paragraphs[place]
        text = paragraph.text
        length += len(text)
        if structured and STRUCTURE.fullmatch(text) and (place == first or text != structured[0]):
            continue
        if not opening:
            opening = paragraph.lines[:2]
            continue
        finished = SENTENCE_END.search(paragraphs[place - 1].text)
        elsewhere = paragraph.first.baseline < paragraphs[place - 1].first.baseline
        if (
            not set_alike(paragraph.lines, opening)
            or paragraph.is_heading(body_size)
            or LABEL.match(text)
            or AFTER_ABSTRACT.match(text)
            or (finished and elsewhere)
            or length > LONGEST_ABSTRACT
        ):
            return place
    return len(paragraphs)
