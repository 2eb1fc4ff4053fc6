"""Where a paper's abstract is, with or without a heading.

It is followed down the page by position, since a margin's notes may be stored in the midst of it.
"""

import re
from dataclasses import dataclass

from corpus.readers.keywords import LABEL
from corpus.readers.outline import ABSTRACT, FIRST_SECTION, LONGEST_ABSTRACT
from corpus.readers.papers.byline import INSTITUTION
from corpus.readers.papers.imprint import is_notice
from corpus.readers.papers.paragraphs import SAME_SIZE, SENTENCE_END, Paragraph, set_alike

HEADING = re.compile(
    rf"{ABSTRACT.pattern}|(?:A(?i:bstract)|R(?i:ésumé|esumen|esumo)|Zusammenfassung|SUMMARY)"
    r" (?:\| )?(?=[^\W_a-z])|(?:S(?i:ummary|ynopsis)|CONSPECTUS)(?:\n|[:.—] ?)"
    r"|A(?i:bstract) \(\d+[^)]*\):?\s"
)
SUMMARY = re.compile(r"(?i)summary|synopsis")
_PART = (
    r"(?:background|context|introduction|importance|rationale|motivation|(?:study )?objectives?"
    r"|aims?|purpose|(?:study )?design|setting|participants|subjects|patients|materials?"
    r"|methods?|methodology|interventions?|exposures?|main outcomes?"
    r"|(?:key |main |principal )?(?:results?|findings)"
    r"|discussion|(?:main )?conclusions?|interpretation|significance|implications|originality"
    r"|(?:clinical )?trial registration|funding|availability|level of evidence|case \w+"
    r"|objetivos?|métodos?|resultados|conclus\w+)"
)
PART = re.compile(rf"(?i){_PART}(?:(?:[ ,/&]+\w+){{0,4}}?[:.]?$)")
"""A heading inside a structured abstract."""
RUN_IN_PART = re.compile(rf"(?i:{_PART})(?:(?:[ /&]+\w+){{0,4}} ?[:.—–]|\s(?=[A-Z]))")
LAST_PART = re.compile(r"(?:Main |MAIN )?(?:C(?i:onclus)|I(?i:nterpretation))")
APPENDED_PART = re.compile(
    r"(?i)conclus|signific|implicat|importance|impact|(?:clinical )?trial|funding|level|origin"
    r"|availab"
)
AFTER_ABSTRACT = re.compile(
    r"Subjects? [^.]+$|CCS C|Categories and Subject|General Terms|JEL|AMS|MSC|PACS|OCIS|Contents$"
    r"|(?:\d{4} )?Mathematics Subject|(?i:abbreviations|author summary|editor|graphical abstract)"
)
TRANSLATED_TITLE = re.compile(r"^\((?:[^()]|\([^()]*\)){20,400}\)\.? (?=[^\W_a-z])")
TAIL = re.compile(
    r"(?<=[.!?)])\s+(?:(?:Crown )?(?:Copyright ?)?(?:©|[&Ó#] (?=\d{4} )|c ?[⃝○])|Copyright \d{4}"
    r"|\[?DOI:|Published by Elsevier|\([A-Z][\w .]+ \d{4}; ?\d+)[^\n]{0,300}\Z"
)
PAGES_SEARCHED = 3
SHORTEST = 200
WIDEST_GAP = 3.5
"""In sizes of type, between two paragraphs of one abstract."""
MOST_UNHEADED_PARAGRAPHS = 3


@dataclass(frozen=True)
class Abstract:
    paragraphs: list[Paragraph]
    heading: Paragraph | None = None
    """If it has one. That may be the first of the paragraphs, with the heading run in."""

    @property
    def is_summary(self) -> bool:
        """Under a heading that much besides papers has."""
        return bool(self.heading and SUMMARY.match(self.heading.text))

    def is_before(self, other: "Abstract") -> bool:
        last, first = self.paragraphs[-1].last, (other.heading or other.paragraphs[0]).first
        return (last.page, last.baseline) < (first.page, first.baseline)


@dataclass(frozen=True)
class Opening:
    """A paper's first pages, without its title."""

    paragraphs: list[Paragraph]
    keyword_lists: list[Paragraph]
    body_size: float
    body_font: str
    page_width: float

    def headed_abstracts(self) -> list[Abstract]:
        """One for each of the paper's languages."""
        found = []
        for paragraph in self.paragraphs:
            heading = HEADING.match(f"{paragraph.text}\n")
            if not heading or (SUMMARY.match(heading[0]) and self._is_in_body(paragraph)):
                continue
            first = paragraph if heading.end() < len(paragraph.text) else self._opened_by(paragraph)
            if first:
                found.append(Abstract(self._flow(first), paragraph))
        return found

    def unheaded_abstract(self, has_byline: bool, is_paper: bool) -> Abstract | None:
        """The first page's first prose, if its type, its parts or what follows set it off."""
        prose = [
            paragraph
            for paragraph in self.paragraphs
            if paragraph.first.page == self.paragraphs[0].first.page
            and paragraph.right - paragraph.left > self.page_width / 4
            and self._could_open(paragraph, has_byline)
            and not self._is_after_introduction(paragraph)
        ]
        if not (first := min(prose, key=self._distance, default=None)):
            return None
        above = self._above(first)
        if above and above.is_heading(self.body_size) and PART.match(above.text):
            parts = self._flow(above)
            concludes = any(LAST_PART.match(p.text) for p in parts)
            return Abstract(parts) if concludes and has_byline else None
        flow = self._flow(first)
        after = self._below(flow[-1]) or self._following(flow[-1])
        bounded = after and (after in self.keyword_lists or self.opens_body(after))
        is_brief = len(flow) <= MOST_UNHEADED_PARAGRAPHS
        if self._opens_parts(first, has_byline) or (bounded and is_brief):
            return Abstract(flow)
        if self._is_set_apart(first, has_byline):
            return Abstract(flow if bounded or is_brief else [first])
        # A letter's lead paragraph stands for its abstract.
        return Abstract([first]) if is_paper and not (above and self._is_section(above)) else None

    def _could_open(self, paragraph: Paragraph, has_byline: bool) -> bool:
        brief = has_byline and self._below(paragraph) in self.keyword_lists
        shortest = SHORTEST // 2 if brief else SHORTEST
        return is_prose(paragraph, shortest) or self._opens_parts(paragraph, has_byline)

    def _distance(self, paragraph: Paragraph) -> tuple[bool, int, float]:
        """Of two columns, the left is read first, though the right may start higher."""
        on_right = paragraph.left > 0.45 * self.page_width
        return on_right, round(paragraph.first.baseline / 8), paragraph.left

    def _is_set_apart(self, paragraph: Paragraph, has_byline: bool) -> bool:
        other_size = abs(paragraph.size - self.body_size) > SAME_SIZE
        other_font = has_byline and paragraph.font != self.body_font
        return other_size or other_font or paragraph.first.bold

    def _opens_parts(self, paragraph: Paragraph, has_byline: bool) -> bool:
        if not (has_byline and RUN_IN_PART.match(paragraph.text)):
            return False
        return any(LAST_PART.match(x.text) for p in self._flow(paragraph) for x in p.lines)

    def opens_body(self, paragraph: Paragraph) -> bool:
        """ "I. Kim Lee" looks like a first section too, but has an address under it."""
        if not (FIRST_SECTION.fullmatch(paragraph.text) and paragraph.is_heading(self.body_size)):
            return False
        below = self._below(paragraph)
        return (
            "introdu" in paragraph.text.lower()
            or not below
            or is_prose(below)
            or not INSTITUTION.search(below.text)
        )

    def _is_section(self, paragraph: Paragraph) -> bool:
        return paragraph.is_heading(self.body_size) and len(paragraph.text.split()) == 1

    def _is_in_body(self, paragraph: Paragraph) -> bool:
        earlier = [p for p in self.paragraphs if p.first.page < paragraph.first.page]
        return sum(map(is_prose, earlier)) > 1 or self._is_after_introduction(paragraph)

    def _is_after_introduction(self, paragraph: Paragraph) -> bool:
        place, line = self.paragraphs.index(paragraph), paragraph.first

        def precedes(heading: Paragraph) -> bool:
            if heading.first.page == line.page and heading.overlaps(paragraph):
                return heading.first.baseline < line.baseline
            return self.paragraphs.index(heading) < place

        return any(map(precedes, filter(self.opens_body, self.paragraphs)))

    def _on_page(self, paragraph: Paragraph) -> list[Paragraph]:
        return [p for p in self.paragraphs if p.first.page == paragraph.first.page]

    def _below(self, paragraph: Paragraph) -> Paragraph | None:
        """A formula may cut a paragraph in mid-line, and leave its small signs astray."""
        last = paragraph.last
        below = (
            p
            for p in self._on_page(paragraph)
            if (
                last.step_to(p.first) > 0.5
                or (last.step_to(p.first) > -0.5 and last.right <= p.first.left < paragraph.right)
            )
            and p.overlaps(paragraph)
            and sum(map(str.isalpha, p.first.text)) + len(p.lines) > 3
        )
        return min(below, key=lambda p: (round(p.first.baseline / 3), p.left), default=None)

    def _above(self, paragraph: Paragraph) -> Paragraph | None:
        above = (p for p in self._on_page(paragraph) if self._below(p) is paragraph)
        return max(above, key=lambda p: p.last.baseline, default=None)

    def _following(self, paragraph: Paragraph) -> Paragraph | None:
        """The first text in its type in a later column, or on the next page."""
        last = paragraph.last
        for other in self.paragraphs[self.paragraphs.index(paragraph) + 1 :]:
            elsewhere = other.first.page > last.page or (
                other.left > paragraph.right and other.first.baseline < last.baseline
            )
            if elsewhere and not is_notice(other.text):
                if other.font == paragraph.font and set_alike(other.lines, paragraph.lines):
                    return other
                is_part = other.is_heading(self.body_size) and PART.match(other.text)
                if is_part or self.opens_body(other):
                    return other
        return None

    def _opened_by(self, heading: Paragraph) -> Paragraph | None:
        """The text is under its heading, or after one that is set in the margin."""
        line, below = heading.last, self._below(heading)
        near = below if below and line.step_to(below.first) < WIDEST_GAP else None
        if near and (is_prose(near) or PART.match(near.text)):
            return near
        beside = (
            p
            for p in self._on_page(heading)
            if abs(line.step_to(p.first)) < 1 and 0 < p.left - line.right < self.page_width / 4
        )
        stored_next = self.paragraphs[self.paragraphs.index(heading) + 1 :]
        return next(filter(is_prose, beside), near) or next(iter(stored_next), None)

    def _flow(self, first: Paragraph) -> list[Paragraph]:
        flow = [first]
        while sum(len(p.text) for p in flow) < LONGEST_ABSTRACT:
            last = flow[-1]
            below, following = self._below(last), self._following(last)
            near = below and last.last.step_to(below.first) < WIDEST_GAP
            if below and near and self._goes_on(flow, below):
                flow.append(below)
            elif following and not self._is_closed(flow, below) and self._resumes(flow, following):
                flow.append(following)
            else:
                break
        while flow[1:] and self._is_part_heading(flow[-1]):
            flow.pop()
        return flow

    def _is_part_heading(self, paragraph: Paragraph) -> bool:
        short = len(paragraph.text) < 50 and not re.search(r"[a-z]\.$|\d", paragraph.text)
        stands_out = paragraph.is_heading(self.body_size) or bool(PART.match(paragraph.text))
        return short and stands_out

    def _ends_abstract(self, paragraph: Paragraph) -> bool:
        text = paragraph.text
        labelled = LABEL.match(text) or AFTER_ABSTRACT.match(text) or HEADING.match(f"{text}\n")
        return paragraph in self.keyword_lists or bool(labelled) or self.opens_body(paragraph)

    def _goes_on(self, flow: list[Paragraph], paragraph: Paragraph) -> bool:
        if self._ends_abstract(paragraph):
            return False
        if self._is_part_heading(paragraph):
            return _is_next_part(flow, paragraph.text)
        lines = [line for p in flow if not self._is_part_heading(p) for line in p.lines]
        if not lines:
            return True
        if not set_alike(paragraph.lines, lines[:2]):
            return False
        if _is_structured(flow) and (part := RUN_IN_PART.match(paragraph.text)):
            return _is_next_part(flow, part[0].strip(" \n:.—–"))
        so_far = Paragraph(lines)
        width, font = so_far.right - so_far.left, so_far.font
        is_narrower = paragraph.lines[2:] and paragraph.right - paragraph.left < 0.6 * width
        in_column = is_narrower and width > self.page_width / 2
        turns_bold = paragraph.first.bold and not so_far.last.bold
        is_heading = turns_bold and paragraph.is_heading(self.body_size)
        is_aside = is_notice(paragraph.text[:60]) and SENTENCE_END.search(so_far.text)
        same_font = 2 * sum(font in line.fonts for line in paragraph.lines) >= len(paragraph.lines)
        return same_font and not (in_column or is_heading or is_aside)

    def _is_closed(self, flow: list[Paragraph], below: Paragraph | None) -> bool:
        """Whether the column goes on with something other than its footnotes."""
        if not below:
            return False
        is_footnote = below.size < flow[-1].size - SAME_SIZE or is_notice(below.text)
        if self._ends_abstract(below) or (below.is_heading(self.body_size) and not is_footnote):
            return True
        return not is_footnote and bool(SENTENCE_END.search(flow[-1].text))

    def _resumes(self, flow: list[Paragraph], paragraph: Paragraph) -> bool:
        last = flow[-1]
        if self._ends_abstract(paragraph) or TAIL.search(last.text.replace("\n", " ")):
            return False
        if self._is_part_heading(paragraph):
            return self._goes_on(flow, paragraph)
        is_full = last.lines[1:] and last.last.right > last.right - 6 * last.size
        if not SENTENCE_END.search(last.text) and (is_full or paragraph.text[0].islower()):
            return True
        after = self._below(paragraph)
        bounded = after and (after in self.keyword_lists or self.opens_body(after))
        is_part = _is_structured(flow) and RUN_IN_PART.match(paragraph.text)
        is_rest = bounded and is_prose(paragraph) and not paragraph.text[0].islower()
        return bool(is_part or is_rest) and self._goes_on(flow, paragraph)


def _is_structured(flow: list[Paragraph]) -> bool:
    return bool(RUN_IN_PART.match(_unheaded(flow[0].text)) or PART.match(flow[0].text))


def _is_next_part(flow: list[Paragraph], heading: str) -> bool:
    """The body starts again from "Background", or at least comes after the conclusions."""
    texts = [_unheaded(paragraph.text) for paragraph in flow]
    repeated = any(text.lower().startswith(heading.lower()) for text in texts)
    concluded = any(LAST_PART.match(line.text) for p in flow for line in p.lines)
    in_order = not concluded or bool(APPENDED_PART.match(heading))
    return _is_structured(flow) and not repeated and in_order


def is_prose(paragraph: Paragraph, shortest: int = SHORTEST) -> bool:
    text = paragraph.text
    words = [word for word in text.split() if word[0].isalpha()]
    plain = sum(word[0].islower() for word in words) > 0.55 * len(words) or "。" in text
    return len(text.encode()) > shortest and plain and not is_notice(text) and text[0] != "•"


def _unheaded(text: str) -> str:
    heading = HEADING.match(text)
    return text[heading.end() :] if heading else text


def trimmed(abstract: str) -> str:
    """Without its heading, a title in brackets before it, or a copyright line after it."""
    return TAIL.sub("", TRANSLATED_TITLE.sub("", _unheaded(abstract).strip()))
