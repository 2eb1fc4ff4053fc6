"""A paper's title: the largest text near the top that is not the journal's own."""

import re

from corpus.readers.papers.byline import names_in
from corpus.readers.papers.lines import Line, Page
from corpus.readers.papers.paragraphs import SAME_SIZE, Paragraph
from corpus.readers.values import column_key

BANNER = re.compile(
    r"(?:(?:original|research|review|regular|short|brief|full|technical|case|openaccess)*"
    r"(?:articles?|papers?|reports?|communications?|letters?|research|review|openaccess|open)"
    r"|abstract|\d*introduction|articleinpress|sciencedirect|preprint|draft|acceptedmanuscript)"
    r"|(?:the|international)*journalof.*|proceedingsof.*|arxiv\d.*|ieeetransactions.*"
)
UPPER_PART = 0.65
LONGEST = 350


def find_title(
    page: Page, recurring: set[Line], declared: str, body_size: float
) -> Paragraph | None:
    lines = [x for x in page.lines if x.baseline < UPPER_PART * page.height and x not in recurring]
    candidates = [block for block in _blocks(lines) if _could_be_title(block, body_size)]

    def merit(block: Paragraph) -> tuple[float, float]:
        key, size = column_key(block.text), block.first.size
        others = (line for line in page.lines if line not in block.lines)
        # A journal's name comes again with its volume; a title's next line has the authors.
        cited = len(key) < 60 and any(_cites(line, key) for line in others)
        weight = 1.6 if key == column_key(declared) and size > body_size + 1 else 1
        weight *= 0.6 if cited or " " not in block.text else 1
        weight *= 1.2 if any(map(names_in, _just_below(block, lines))) else 1
        return size * weight, -block.first.baseline

    return max(candidates, key=merit, default=None)


def _blocks(lines: list[Line]) -> list[Paragraph]:
    blocks: list[Paragraph] = []
    for line in lines:
        last = blocks[-1].lines[-1] if blocks else None
        alike = last and abs(last.size - line.size) <= SAME_SIZE and last.bold == line.bold
        if last and alike and -0.5 < (line.baseline - last.baseline) / line.size < 2.1:
            blocks[-1].lines.append(line)
        elif not BANNER.fullmatch(column_key(line.text)):
            blocks.append(Paragraph([line]))
    return blocks


def _could_be_title(block: Paragraph, body_size: float) -> bool:
    stands_out = (
        block.first.size > body_size + SAME_SIZE or block.first.bold or block.text.isupper()
    )
    return stands_out and len(block.text) <= LONGEST and sum(map(str.isalpha, block.text)) > 3


def _cites(line: Line, key: str) -> bool:
    return bool(re.match(rf"{re.escape(key)}(?:vol|volume)?\d", column_key(line.text)))


def _just_below(block: Paragraph, lines: list[Line]) -> list[Line]:
    bottom = block.lines[-1].baseline
    below = sorted((line for line in lines if line.baseline > bottom + 2), key=lambda x: x.baseline)
    return [line for line in below[:2] if line.size < block.first.size]
