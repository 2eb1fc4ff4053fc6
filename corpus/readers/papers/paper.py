"""Put a paper together from its pages."""

import re
from dataclasses import replace
from typing import Any

from corpus.readers.keywords import CLAUSE
from corpus.readers.papers.abstract import (
    HEADING,
    PAGES_SEARCHED,
    Abstract,
    Opening,
    is_prose,
    trimmed,
)
from corpus.readers.papers.byline import INSTITUTION, best_names, find_byline, printed_names
from corpus.readers.papers.imprint import doi_and_year, is_cover_sheet, is_notice
from corpus.readers.papers.keyword_lists import declared_phrases, find_keyword_lists
from corpus.readers.papers.lines import (
    MARK,
    Line,
    PdfPage,
    commonest_font,
    commonest_size,
    furniture,
    reading_order,
)
from corpus.readers.papers.metadata import Metadata
from corpus.readers.papers.paragraphs import (
    FULL_LINE,
    SAME_SIZE,
    Paragraph,
    Speller,
    paragraphs_of,
    running_text,
)
from corpus.readers.papers.references import without_references
from corpus.readers.papers.title import find_subtitle, find_title, spell_title
from corpus.readers.values import DOI, column_key

SIDEBAR = 0.33
"""The widest share of a page that a margin column takes."""


def assemble(pages: list[PdfPage], declared: Metadata) -> dict[str, Any]:
    """The paper's fields. A cover sheet gives only those that the paper itself does not."""
    pages = [page for page in pages if page.lines]
    if len(pages) > 1 and _is_cover(pages[0], pages[1]):
        paper, cover = assemble(pages[1:], declared), Paper(pages, declared).fields()
        if _is_declared(cover["title"], declared) and not _is_declared(paper["title"], declared):
            paper["title"] = cover["title"]
        return paper | {k: paper[k] or cover[k] for k in ("title", "authors", "doi", "year")}
    return Paper(pages, declared).fields()


def _is_cover(page: PdfPage, following: PdfPage) -> bool:
    """A publisher's or a repository's sheet, or a page of highlights before the title page."""
    if any(HEADING.match(f"{line.text}\n") for line in page.lines):
        return False
    if is_cover_sheet(page):
        return True
    largest = max(line.size for line in following.lines)
    title = column_key("".join(line.text for line in following.lines if line.size == largest))
    repeats = len(title) > 25 and title in column_key("".join(line.text for line in page.lines))
    stands_out = largest > commonest_size(following.lines) + 2
    return repeats and stands_out and any(HEADING.match(f"{x.text}\n") for x in following.lines)


def _is_declared(title: str, declared: Metadata) -> bool:
    return bool(title) and column_key(title) in map(column_key, declared.titles)


class Paper:
    """Each part is found with the help of those before it, and the body is what they leave."""

    def __init__(self, pages: list[PdfPage], declared: Metadata) -> None:
        self.declared, self.first_page = declared, pages[0]
        self.number = self.first_page.lines[0].page
        everything = [line for page in pages for line in page.lines]
        self.speller = Speller(everything)
        prose = _body_lines(everything)
        self.size = size = commonest_size(prose)
        # A title often recurs as a running head, but never as large as on the first page.
        self.recurring = furniture(pages) - {x for x in self.first_page.lines if x.size > size + 2}
        self.title = find_title(
            self.first_page, self.recurring, declared.titles, size, self.speller.lower_case
        )
        taken = self.recurring.union(self.title.lines if self.title else ())
        pages = [replace(page, lines=[x for x in page.lines if x not in taken]) for page in pages]
        lines = [line for page in pages for line in reading_order(page)]
        early = [line for line in lines if line.page < self.number + PAGES_SEARCHED]
        self.keyword_lists = find_keyword_lists(early, self.speller, declared.keywords)
        listed = [each.paragraph for each in self.keyword_lists]
        self.paragraphs = paragraphs_of(lines, listed)
        self.opening = Opening(
            [p for p in self.paragraphs if p.first.page < self.number + PAGES_SEARCHED],
            listed,
            size,
            commonest_font(line for line in prose if line.size == size),
            self.first_page.width,
        )
        self.headed = self.opening.headed_abstracts()
        self.front = self._front_matter()
        self.front_lines = [line for paragraph in self.front for line in paragraph.lines]
        words = self.speller.lower_case
        self.byline = find_byline(self.front_lines, self.title, size, words) if self.title else []
        self.names = best_names(printed_names(self.byline), declared.authors, self.front_lines)
        # A syllabus may name its teacher too, but seldom with a footnote mark.
        self.is_marked = any(MARK in line.text for block in self.byline for line in block.lines)
        self.has_address = any(INSTITUTION.search(line.text) for line in self.front_lines)

    def fields(self) -> dict[str, Any]:
        mend, subtitle = self.speller.mend, self._subtitle()
        printed = mend(self.title.text) if self.title else ""
        title = spell_title(printed, mend(Paragraph(subtitle).text), self.declared.titles)
        abstract = self._abstract(title)
        text = self._text(abstract)
        taken = {*self._asides(abstract), *self.opening.keyword_lists}
        if abstract:
            taken.update(abstract.paragraphs, filter(None, [abstract.heading]))
        rest = [p for p in self.paragraphs if p not in taken and p.first not in subtitle]
        body = running_text(without_references(rest, self.size), self.size)
        return {
            "title": title,
            "authors": self.names if abstract or self.is_marked or self.has_address else [],
            "abstract": text,
            "body": "\n\n".join(map(mend, body)),
            "keyphrases": self._keywords(title, text),
            "keyword_line": "\n".join(mend(p.text) for p in self.opening.keyword_lists),
            **doi_and_year(self._small_print(abstract, rest)),
        }

    def _subtitle(self) -> list[Line]:
        """Under the title of a paper in two languages stands its translation instead."""
        if not self.title or self.headed[1:] or self.keyword_lists[1:]:
            return []
        return find_subtitle(self.title, self.front_lines, self.byline)

    def _abstract(self, title: str) -> Abstract | None:
        has_byline = self.is_marked or bool(self.names and self.has_address)
        unheaded = self.opening.unheaded_abstract(has_byline, self.is_marked)
        abstracts = self.headed or list(filter(None, [unheaded]))
        if self.headed and unheaded and self.is_marked and unheaded.is_before(self.headed[0]):
            abstracts = [*self.headed, unheaded]  # Only its translation has a heading.
        texts = [" ".join(p.text for p in each.paragraphs) for each in abstracts]
        return abstracts[_in_language_of(title, texts)] if abstracts else None

    def _text(self, abstract: Abstract | None) -> str:
        title = column_key(self.title.text) if self.title else None
        paragraphs = (
            [p for p in abstract.paragraphs if column_key(p.text) != title] if abstract else []
        )
        if not paragraphs:
            return ""
        size = commonest_size(line for p in paragraphs for line in p.lines)
        return trimmed("\n\n".join(map(self.speller.mend, running_text(paragraphs, size))))

    def _keywords(self, title: str, abstract: str) -> list[str]:
        if lists := [each.phrases for each in self.keyword_lists]:
            return lists[_in_language_of(f"{title} {abstract}", list(map(" ".join, lists)))]
        # Unprinted ones count if the metadata is this paper's, and the paper uses their words.
        for items in self.declared.keywords if _is_declared(title, self.declared) else ():
            phrases = declared_phrases(items)
            used = sum(_words(phrase) <= self.speller.words for phrase in phrases)
            if len(phrases) > 1 and used > len(phrases) / 2:
                return phrases
        return []

    def _front_matter(self) -> list[Paragraph]:
        """Names and addresses: what stands higher than the first prose, or in a margin by it."""
        on_page = [p for p in self.opening.paragraphs if p.first.page == self.number]
        prose = [p for p in on_page if is_prose(p) and not self._is_narrow(p) and p.lines[1:]]
        starts = [*prose, *(each.heading for each in self.headed if each.heading in on_page)]
        top = self.title.first.baseline if self.title else 0
        below = (p for p in starts if p and p.first.baseline > top)
        first = min(below, key=lambda p: p.first.baseline, default=None)
        text = {p for each in self.headed for p in (each.heading, *each.paragraphs)}
        text |= {*self.opening.keyword_lists, *(p for p in prose if p.size >= self.size)}
        return [
            paragraph
            for paragraph in on_page
            if paragraph not in text
            and not self.opening.opens_body(paragraph)
            and (
                not first
                or paragraph.first.baseline < first.first.baseline - 2
                or self._is_in_margin(paragraph, first, prose)
            )
        ]

    def _is_narrow(self, paragraph: Paragraph) -> bool:
        return paragraph.right - paragraph.left < SIDEBAR * self.first_page.width

    def _is_in_margin(self, paragraph: Paragraph, text: Paragraph, prose: list[Paragraph]) -> bool:
        """On the text's left, in other type than the body, and not the heading of any prose."""
        if paragraph.right > min(text.left, 1.15 * SIDEBAR * self.first_page.width):
            return False
        if any(p.overlaps(paragraph) and 0 < paragraph.last.step_to(p.first) < 3 for p in prose):
            return False
        other_size = abs(paragraph.size - self.size) > SAME_SIZE
        return other_size or paragraph.font != self.opening.body_font

    def _asides(self, abstract: Abstract | None) -> list[Paragraph]:
        """Left out of the body. Only what is surely a paper loses its whole front matter."""
        labelled = any(not each.is_summary for each in self.headed)
        has_doi = any(DOI.search(line.text) for line in self.first_page.lines)
        if labelled or self.is_marked or (abstract and (has_doi or self.keyword_lists)):
            early = (p for p in self.opening.paragraphs if p.first.page <= self.number + 1)
            return self.front + [p for p in early if self._is_imprint(p, abstract)]
        if not (abstract and self.names):
            return []
        named = {line for block in self.byline for line in block.lines}
        return [p for p in self.front if p.first in named or INSTITUTION.search(p.text)]

    def _is_imprint(self, paragraph: Paragraph, abstract: Abstract | None) -> bool:
        """Small print on the first page, and notices on the next."""
        small = paragraph.size < self.size - SAME_SIZE
        on_first = paragraph.first.page == self.number
        if is_notice(paragraph.text):
            return small or (on_first and not is_prose(paragraph) and not paragraph.lines[6:])
        if not (small and on_first) or self.opening.opens_body(paragraph):
            return False
        beside = abstract and not paragraph.overlaps(abstract.paragraphs[0])
        if beside and self._is_narrow(paragraph):
            return True
        return not (is_prose(paragraph) or paragraph.is_heading(self.size))

    def _small_print(self, abstract: Abstract | None, body: list[Paragraph]) -> list[Line]:
        """The first page's lines outside the text, whose DOIs and years are other papers'."""
        text = [p for p in body if p.size >= self.size or is_prose(p)]
        text += abstract.paragraphs if abstract else []
        inside = {line for paragraph in text for line in paragraph.lines if "©" not in line.text}
        return [line for line in self.first_page.lines if line not in inside]


def _in_language_of(text: str, versions: list[str]) -> int:
    """The place of the first version, unless another has far more of the text's words."""
    shared = [len(_words(text) & _words(version)) for version in versions]
    return shared.index(max(shared)) if max(shared) > 2 * shared[0] else 0


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{2,}", text.lower()))


def _body_lines(lines: list[Line]) -> list[Line]:
    """Full lines of prose before the end, since tables and references are set otherwise."""
    full = [line for line in lines if len(line.text) > FULL_LINE]
    prose = [line for line in full if CLAUSE.search(line.text)]
    judged = prose if len(prose) > len(full) / 20 else full or lines
    return judged[: len(judged) * 2 // 3 + 1]
