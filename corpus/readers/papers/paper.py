"""Put a paper together from its pages."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from corpus.readers.keywords import LABEL
from corpus.readers.outline import REFERENCES
from corpus.readers.papers.abstract import HEADING, LICENCE, find_abstract, is_prose
from corpus.readers.papers.byline import INSTITUTION, find_authors
from corpus.readers.papers.layout import furniture, reading_order
from corpus.readers.papers.lines import Line, Page, commonest_size
from corpus.readers.papers.paragraphs import (
    SAME_SIZE,
    Paragraph,
    Speller,
    paragraphs_of,
    running_text,
)
from corpus.readers.papers.title import find_title
from corpus.readers.values import as_doi

PUBLISHED = re.compile(r"(?:©|Copyright|Published)\D{0,12}(?:\d\d?\D{1,12})?((?:19|20)\d\d)\b")
NUMBERED_REFERENCE = re.compile(r"\[1\] \S")
MASTHEAD = 200
"""Points from the top within which text above the title is the journal's."""


def assemble(pages: list[Page], declared: dict[str, str]) -> dict[str, Any]:
    """`declared` is the file's own metadata, which is often wrong and so only breaks ties."""
    everything = [line for page in pages for line in page.lines]
    size, speller, recurring = commonest_size(everything), Speller(everything), furniture(pages)
    opening = next(page for page in pages if page.lines)
    # A title often recurs as a running head, but never as large as on the first page.
    recurring -= {line for line in opening.lines if line.size > size + 2}
    kept = [replace(page, lines=[x for x in page.lines if x not in recurring]) for page in pages]
    title = find_title(kept[pages.index(opening)], declared.get("Title", ""), size)
    lines = [line for page in kept for line in reading_order(page)]
    paragraphs = paragraphs_of([line for line in lines if not _is_in_or_above(line, title)])
    start, end = find_abstract(paragraphs, size)
    front = _front_matter(paragraphs, start, end)
    rest = [p for p in paragraphs[:start] + paragraphs[end:] if not any(p is f for f in front)]
    if end:
        rest = [p for p in rest if not _is_imprint(p, opening, size)]
    abstract = running_text(paragraphs[start:end], paragraphs[end - 1].size) if end else []
    body = running_text(_without_references(rest, size), size)
    return {
        "title": speller.mend(title.text) if title else "",
        "authors": find_authors([x for p in front for x in p.lines], declared.get("Author", "")),
        "abstract": _without_heading("\n\n".join(map(speller.mend, abstract))),
        "body": "\n\n".join(_mend(text, speller) for text in body),
        **_imprint(opening, size, recurring),
    }


def _is_in_or_above(line: Line, title: Paragraph | None) -> bool:
    if not title or line.page != title.first.page:
        return False
    return line in title.lines or line.baseline < min(title.first.baseline - 2, MASTHEAD)


def _front_matter(paragraphs: list[Paragraph], start: int, end: int) -> list[Paragraph]:
    """Names and addresses: what stands between the title and the first prose."""
    prose = paragraphs[start] if end else next(filter(is_prose, paragraphs), None)
    if not prose or prose.first.page != paragraphs[0].first.page:
        return []
    above = [p for p in paragraphs if p.first.page == prose.first.page]
    above = [p for p in above if p.first.baseline < prose.first.baseline - 2]
    if not end and not any("@" in p.text or INSTITUTION.search(p.text) for p in above):
        return []
    return [p for p in above if not is_prose(p) and not LABEL.match(p.text)]


def _is_imprint(paragraph: Paragraph, opening: Page, size: float) -> bool:
    """The first page's small print: dates, addresses, licences and how to cite."""
    if paragraph.first.page != opening.lines[0].page or LABEL.match(paragraph.text):
        return False
    small = paragraph.size < size - 2 * SAME_SIZE and not paragraph.is_heading(size + 2)
    beside = max(line.right for line in paragraph.lines) < 0.27 * opening.width
    return (
        (small and not is_prose(paragraph))
        or (beside and paragraph.size < size)
        or bool(re.search(LICENCE, paragraph.text))
    )


def _without_references(paragraphs: list[Paragraph], size: float) -> Iterator[Paragraph]:
    """From their heading to the next one, which is an appendix's."""
    heading = None
    for place, paragraph in enumerate(paragraphs):
        text = paragraph.text
        if (REFERENCES.fullmatch(text) and (paragraph.is_heading(size) and place > 2)) or (not heading and NUMBERED_REFERENCE.match(text) and place > len(paragraphs) / 2):
            heading = paragraph
        elif heading and _ends_references(paragraph, heading, size):
            heading = None
        if not heading:
            yield paragraph


def _ends_references(paragraph: Paragraph, heading: Paragraph, size: float) -> bool:
    stands_out = paragraph.first.bold or paragraph.size > size + SAME_SIZE
    if not paragraph.is_heading(size):
        return False
    return (stands_out and paragraph.size >= heading.size - SAME_SIZE) or bool(
        re.match(r"(?i)appendi|supplementary", paragraph.text)
    )


def _mend(text: str, speller: Speller) -> str:
    """A keyword list gets a colon, and keeps its line breaks where only they part its phrases."""
    label = LABEL.match(text)
    if not label or not text[0].isupper() or label["mark"] or not text[label.end() :].strip():
        return speller.mend(text)
    listing = text[label.end() :].strip()
    if text[label.end()] != "\n" and not re.search("[,;·•]", listing):
        return speller.mend(text)
    return f"{label[0].strip()}: {speller.mend(listing) if re.search('[,;·•]', listing) else listing.replace(chr(10), '; ')}"


def _without_heading(abstract: str) -> str:
    heading = HEADING.match(abstract)
    return abstract[heading.end() :] if heading else abstract


def _imprint(opening: Page, size: float, recurring: set[Line]) -> dict[str, str]:
    """The paper's own DOI and year are in the small print; those in its text are other papers'."""
    small = [line.text for line in opening.lines if line.size < size or line in recurring]
    dois = set(filter(None, map(as_doi, small)))
    year = next(filter(None, map(PUBLISHED.search, small)), None)
    return {"doi": dois.pop() if len(dois) == 1 else "", "year": year[1] if year else ""}
