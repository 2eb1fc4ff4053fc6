"""Put a paper together from its pages."""

import re
from dataclasses import replace
from typing import Any

from corpus.readers.keywords import CLAUSE, LABEL, SEPARATOR
from corpus.readers.papers.abstract import HEADING, find_abstract, is_prose
from corpus.readers.papers.byline import find_authors
from corpus.readers.papers.glyphs import MARK
from corpus.readers.papers.layout import furniture, reading_order
from corpus.readers.papers.lines import Line, Page, commonest_size
from corpus.readers.papers.paragraphs import (
    SAME_SIZE,
    Paragraph,
    Speller,
    paragraphs_of,
    running_text,
)
from corpus.readers.papers.references import without_references
from corpus.readers.papers.title import find_title
from corpus.readers.values import as_doi

PUBLISHED = re.compile(r"(?:©|Copyright|Published)\D{0,12}(?:\d\d?\D{1,12})?((?:19|20)\d\d)\b")
NEXT_LABEL = re.compile(r"\n(?=(?:JEL|AMS|MSC|PACS|ACM|CCS|\d{4} M)[^\n]*:)")
FULL_LINE = 35
SIDEBAR = 0.27
MASTHEAD = 200
"""Points from the top within which text above the title is the journal's."""


def assemble(pages: list[Page], declared: dict[str, str]) -> dict[str, Any]:
    """`declared` is the file's own metadata, which is often wrong and so only breaks ties."""
    pages = [page for page in pages if page.lines]
    everything = [line for page in pages for line in page.lines]
    size, speller, opening = _body_size(everything), Speller(everything), pages[0]
    # A title often recurs as a running head, but never as large as on the first page.
    recurring = furniture(pages) - {line for line in opening.lines if line.size > size + 2}
    pages = [replace(page, lines=[x for x in page.lines if x not in recurring]) for page in pages]
    title = find_title(opening, recurring, declared.get("Title", ""), size)
    lines = [line for page in pages for line in reading_order(page)]
    paragraphs = paragraphs_of([line for line in lines if not _is_in_or_above(line, title, size)])
    start, end = find_abstract(paragraphs, size)
    front = _front_matter(paragraphs, start, end)
    rest = [p for p in paragraphs[:start] + paragraphs[end:] if p not in front]
    if front:
        rest = [p for p in rest if not _is_imprint(p, opening, size)]
    abstract = running_text(paragraphs[start:end], paragraphs[end - 1].size) if end else []
    body = running_text(without_references(rest, size), size)
    return {
        "title": speller.mend(title.text) if title else "",
        "authors": find_authors([x for p in front for x in p.lines], declared.get("Author", "")),
        "abstract": _without_heading("\n\n".join(map(speller.mend, abstract))),
        "body": "\n\n".join(_mend(text, speller) for text in body),
        **_doi_and_year(opening, size, recurring),
    }


def _body_size(lines: list[Line]) -> float:
    """Judged by full lines of prose before the end, since tables and references are smaller."""
    full = [line for line in lines if len(line.text) > FULL_LINE]
    prose = [line for line in full if CLAUSE.search(line.text)]
    judged = prose if len(prose) > len(full) / 20 else full or lines
    return commonest_size(judged[: len(judged) * 2 // 3 + 1])


def _is_in_or_above(line: Line, title: Paragraph | None, size: float) -> bool:
    if not title or line.page != title.first.page:
        return False
    masthead = min(title.first.baseline - 2, MASTHEAD) if title.first.size > size + 2 else 0
    return line in title.lines or line.baseline < masthead


def _front_matter(paragraphs: list[Paragraph], start: int, end: int) -> list[Paragraph]:
    """Names and addresses: what stands between a paper's title and its first prose."""
    prose = paragraphs[start] if end else next(filter(is_prose, paragraphs), None)
    if not prose or prose.first.page != paragraphs[0].first.page:
        return []
    above = [
        paragraph
        for paragraph in paragraphs
        if paragraph.first.page == prose.first.page
        and paragraph.first.baseline < prose.first.baseline - 2
        and not (is_prose(paragraph) or LABEL.match(paragraph.text))
    ]
    # A syllabus has no abstract and no footnote marks, and keeps all of its first page.
    return above if end or any(MARK in line.text for p in above for line in p.lines) else []


def _is_imprint(paragraph: Paragraph, opening: Page, size: float) -> bool:
    """The first page's small print: dates, addresses, licences and how to cite."""
    if paragraph.first.page != opening.lines[0].page or LABEL.match(paragraph.text):
        return False
    if paragraph.size > size - SAME_SIZE:
        return False
    beside = max(line.right for line in paragraph.lines) < SIDEBAR * opening.width
    return beside or not (is_prose(paragraph) or paragraph.is_heading(size))


def _mend(text: str, speller: Speller) -> str:
    """Type and line breaks alone may set a keyword list off, so it gets plain text's marks."""
    label = LABEL.match(text)
    if not label or not text[0].isupper() or not (listing := text[label.end() :]).strip():
        return speller.mend(text)
    phrases, *after = NEXT_LABEL.split(listing, maxsplit=1)
    if phrases.startswith("\n") and not SEPARATOR.search(phrases):
        phrases = phrases.strip().replace("\n", "; ")
    elif not (label["mark"] or SEPARATOR.search(phrases)):
        return speller.mend(text)
    marked = f"{label[0].strip()}{'' if label['mark'] else ':'} {phrases}"
    return "\n\n".join(map(speller.mend, (marked, *after)))


def _without_heading(abstract: str) -> str:
    heading = HEADING.match(abstract)
    return abstract[heading.end() :] if heading else abstract


def _doi_and_year(opening: Page, size: float, recurring: set[Line]) -> dict[str, str]:
    """The paper's own are in the small print; those in its text are other papers'."""
    small = [line.text for line in opening.lines if line.size < size or line in recurring]
    dois = set(filter(None, map(as_doi, small)))
    year = next(filter(None, map(PUBLISHED.search, small)), None)
    return {"doi": dois.pop() if len(dois) == 1 else "", "year": year[1] if year else ""}
