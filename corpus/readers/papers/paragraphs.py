"""Lines joined into paragraphs and headings, across columns and pages."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, product
from statistics import median

from corpus.readers.keywords import LABEL
from corpus.readers.outline import ABSTRACT, FIRST_SECTION, REFERENCES
from corpus.readers.papers.lines import MARK, Line, commonest_font, commonest_size

SENTENCE_END = re.compile(rf"[.!?:。][\"”’)\]{MARK}]*$")
CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|TABLE|FIGURE|Algorithm) ?[\dIVX]+ ?[.:|]")
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
LOWER_CASE = re.compile(r"(?<!\S)[^\W\d_A-Z]+(?=[,.;:]?(?:\s|$))")
BROKEN_WORD = re.compile(r"([^\W\d_]+)-\n([^\W\d_]+)")
SAME_SIZE = 0.45
FULL_LINE = 35
COLUMNS_AT_ONCE = 3


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]

    @property
    def first(self) -> Line:
        return self.lines[0]

    @property
    def last(self) -> Line:
        return self.lines[-1]

    @property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @property
    def font(self) -> str:
        return commonest_font(self.lines)

    @property
    def size(self) -> float:
        return commonest_size(self.lines)

    @property
    def text(self) -> str:
        """With its line breaks, which `Speller.mend` takes out."""
        return "\n".join(" ".join(line.text.replace(MARK, " ").split()) for line in self.lines)

    def overlaps(self, other: "Paragraph") -> bool:
        return self.left < other.right and other.left < self.right

    def is_heading(self, body_size: float) -> bool:
        text = self.text
        if len(self.lines) > 3 or len(text) > 120 or not re.search(r"[^\W\d_]{3}", text):
            return False
        stands_out = self.first.bold or self.size > body_size + 0.7 or text.isupper()
        return stands_out or _is_known_heading(text)


def _is_known_heading(text: str) -> bool:
    if text.islower():  # The last word of a sentence.
        return False
    introduction = FIRST_SECTION.fullmatch(text) and "introdu" in text.lower()
    return bool(introduction or REFERENCES.fullmatch(text) or ABSTRACT.fullmatch(f"{text}\n"))


def set_alike(some: list[Line], others: list[Line]) -> bool:
    sizes = [frozenset().union(*(line.sizes for line in lines)) for lines in (some, others)]
    return any(abs(one - other) <= SAME_SIZE for one, other in product(*sizes))


def paragraphs_of(lines: list[Line], known: Iterable[Paragraph] = ()) -> list[Paragraph]:
    """Those that are `known` already stay as they are, and take the place of their first line."""
    owners = {line: paragraph for paragraph in known for line in paragraph.lines}
    steps = [
        step
        for above, below in pairwise(lines)
        if 0.9 < (step := (below.baseline - above.baseline) / above.size) < 2.6
    ]
    leading = median(steps) if steps else 1.2
    paragraphs: list[Paragraph] = []
    for line in lines:
        if line in owners:
            paragraphs += [owners[line]] * (line == owners[line].first)
            continue
        # A first page's margin column may be stored row by row with the text beside it.
        opening = line.page == lines[0].page
        recent = paragraphs[: -1 - (COLUMNS_AT_ONCE if opening else 1) : -1]
        for paragraph in recent:
            if paragraph.first not in owners and _takes(paragraph, line, recent, leading, opening):
                paragraph.lines.append(line)
                break
        else:
            paragraphs.append(Paragraph([line]))
    return paragraphs


def _takes(
    paragraph: Paragraph, line: Line, recent: list[Paragraph], leading: float, opening: bool
) -> bool:
    last = paragraph.last
    level = last.step_to(line) < 0.5
    if paragraph is not recent[0]:
        between = any(p.last.overlaps(line) for p in recent[: recent.index(paragraph)])
        if level or between or len(last.text) < FULL_LINE or not last.overlaps(line):
            return False
    elif opening and line.left > paragraph.right + 2 * line.size:
        in_row = level and max(len(last.text), len(line.text)) <= FULL_LINE
        return in_row and _continues(paragraph, line, leading)
    return _continues(paragraph, line, leading)


def _continues(paragraph: Paragraph, line: Line, leading: float) -> bool:
    last = paragraph.last
    step = (line.baseline - last.baseline) / last.size
    mid_sentence = len(last.text) > FULL_LINE and line.text[0].islower() and last.overlaps(line)
    widest = max(1.3 * leading, 2.1 if mid_sentence and not SENTENCE_END.search(last.text) else 0)
    if not set_alike([line], [last]) or not -0.8 <= step <= widest:
        return False
    if line.page != last.page or line.right < last.left or _starts_afresh(line, last):
        return False
    if step < 0.5:
        return True
    short = last.right < max(line.right, paragraph.first.right) - 3 * last.size
    if last.bold != line.bold and (short or (line.bold and SENTENCE_END.search(last.text))):
        return False
    indented = line.left > last.left + 0.6 * line.size
    return not (SENTENCE_END.search(last.text) and (indented or short))


def _starts_afresh(line: Line, last: Line) -> bool:
    labelled = line.text[0].isupper() and (LABEL.match(line.text) or ABSTRACT.match(line.text))
    return bool(labelled) or _is_known_heading(line.text) or _is_known_heading(last.text)


def running_text(paragraphs: Iterable[Paragraph], size: float) -> list[str]:
    """A sentence that a column's end, a caption or a footnote interrupts is put together again."""
    texts: list[str] = []
    unfinished = None
    for paragraph in paragraphs:
        text = paragraph.text
        heading = paragraph.is_heading(size) and paragraph.size > size - SAME_SIZE
        if not heading and (abs(paragraph.size - size) > SAME_SIZE or CAPTION.match(text)):
            texts.append(text)
            continue
        if unfinished is not None and not heading and _resumes(texts[unfinished], text):
            texts[unfinished] += f"\n{text}"
        else:
            unfinished = len(texts)
            texts.append(text)
        if heading or SENTENCE_END.search(text[-8:]):
            unfinished = None
    return texts


def _resumes(before: str, text: str) -> bool:
    both_prose = min(before.count("\n"), text.count("\n")) > 1 and not before[-1].isdigit()
    return text[:1].islower() or both_prose


class Speller:
    """Knows the paper's own words, and so whether a hyphen at a line's end belongs to one."""

    def __init__(self, lines: Iterable[Line]) -> None:
        whole = BROKEN_WORD.sub(" ", "\n".join(line.text for line in lines))
        compounds = [word.split("-") for word in set(WORD.findall(whole.lower()))]
        self.lower_case = set(LOWER_CASE.findall(whole))
        """Ordinary words, as against names. Those in addresses do not count."""
        self.words = {part for parts in compounds for part in parts}
        self.pairs = {pair for parts in compounds for pair in pairwise(parts)}

    def mend(self, text: str) -> str:
        text = re.sub(r"(?:(?<=\S[-–—])|(?<=://))\n", "", BROKEN_WORD.sub(self._rejoin, text))
        return re.sub(r" (?=[,.;](?: |$))", "", " ".join(text.split()))

    def _rejoin(self, match: re.Match[str]) -> str:
        head, tail = match[1].lower(), match[2].lower()
        if head + tail in self.words:
            return match[1] + match[2]
        both_words = {head, tail} <= self.words and min(len(head), len(tail)) > 2
        changes_case = match[1][-1].isupper() != match[2][0].isupper()
        after_adverb = head.endswith("ly") and len(head) > 5 and len(tail) > 4
        compound = (head, tail) in self.pairs or both_words or changes_case or after_adverb
        return f"{match[1]}{'-' * compound}{match[2]}"
