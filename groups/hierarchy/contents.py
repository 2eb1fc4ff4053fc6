"""Tables of contents, numbered or indented, as copied from a book or typed by hand."""

import re
from typing import NamedTuple

from groups.hierarchy.taxonomy import Taxonomy

MARKER = re.compile(r"(#+)\s+|(?:[-*+•◦▪–]|\(?[a-z]\)|[a-z]\.|[ivx]+[.)])\s+")
NUMBER = re.compile(
    r"(?:(?i:part|book)\s+(?P<part>\d+|[IVX]+|[A-Z])\b"
    r"|(?i:chapter|section|unit|module|week|lecture|appendix)\s+(?P<named>(?:\d+|[IVX]+|[A-Z])(?:\.\d+)*)\b"
    r"|(?P<plain>\d{1,3}(?:\.\d+)*|[A-Z](?:\.\d+)+|[IVX]+(?=[.)])|[A-Z](?=[.)]))(?=[.):]|\s))"
    r"[.):]?\s*(?:[-–—]\s+)?"
)
PAGE = re.compile(r"\d{1,4}|[ivx]+")
# Headings that name a part of any book, not a topic.
FURNITURE = re.compile(
    r"(?:table of )?contents|preface|foreword|introduction|overview|background|preliminaries"
    r"|motivation|basics|basic ideas?|definitions?|examples?|exercises|problems|solutions"
    r"|summary|discussion|conclusions?|notation|further reading|(?:bibliographic(?:al)? )?notes"
    r"|references|bibliography|index|glossary|appendix|appendices|acknowledge?ments?|",
    re.IGNORECASE,
)
LEAD_IN = re.compile(r"^(?:example|case study):\s*", re.IGNORECASE)


class Heading(NamedTuple):
    indent: int
    level: int | None
    """The depth that its number or its run of # gives."""
    text: str


def read_contents(text: str) -> Taxonomy:
    headings = [heading(line) for line in text.splitlines() if line.strip()]
    paged = 2 * sum(has_page(each.text) for each in headings) > len(headings)
    labels, links = {}, []
    above: list[tuple[tuple[int, int], str]] = []
    for line, (depth, each) in enumerate(zip(depths(headings), headings, strict=True)):
        while above and above[-1][0] >= depth:
            above.pop()
        label = topic_name(each.text, paged)
        if FURNITURE.fullmatch(label):
            continue
        topic = f"{line:07}"
        labels[topic] = label
        links += [(parent, topic) for _, parent in above[-1:]]
        above.append((depth, topic))
    return Taxonomy.of(links, labels)


def heading(line: str) -> Heading:
    line = line.expandtabs(4).rstrip()
    text = line.lstrip()
    indent, level = len(line) - len(text), None
    if marker := MARKER.match(text):
        text, level = text[marker.end() :], len(marker[1]) if marker[1] else None
    if number := NUMBER.match(text):
        text = text[number.end() :]
        level = level or (
            0 if number["part"] else (number["named"] or number["plain"]).count(".") + 1
        )
    return Heading(indent, level, " ".join(text.replace("\0", "").split()))


def depths(headings: list[Heading]) -> list[tuple[int, int]]:
    """Numbers decide where they have several levels; otherwise indentation does."""
    numbered = len({each.level for each in headings} - {None}) > 1
    found, level = [], 0
    for each in headings:
        if each.level is None:
            # An unnumbered line belongs to the numbered heading before it.
            found.append((level, each.indent + 1) if numbered else (each.indent, 1))
        else:
            level = each.level
            found.append((level, 0) if numbered else (each.indent, 0))
    return found


def has_page(text: str) -> bool:
    return bool(PAGE.fullmatch(re.split(r"[ .…·]", text)[-1]))


def topic_name(text: str, paged: bool) -> str:
    if paged and has_page(text):
        text = text.removesuffix(re.split(r"[ .…·]", text)[-1])
    return LEAD_IN.sub("", text.rstrip(" .…·,*"))
