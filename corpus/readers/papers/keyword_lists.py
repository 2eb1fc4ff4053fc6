"""A paper's keywords, which type and line breaks alone may set off."""

import re
from dataclasses import dataclass

from corpus.readers.keywords import CLAUSE, LABEL, MOST_WORDS
from corpus.readers.outline import FIRST_SECTION
from corpus.readers.papers.imprint import is_notice
from corpus.readers.papers.lines import GAP, MARK, Line, line_after, line_under
from corpus.readers.papers.paragraphs import FULL_LINE, SENTENCE_END, Paragraph, Speller, set_alike
from corpus.readers.values import as_phrases, column_key

CODES = r"(?:(?i:JEL|MSC)|AMS|PACS|OCIS|UDC|ACM|CCS|(?:\d{4} )?Mathematics Subject)\b"
NEXT_LABEL = re.compile(rf"{CODES}|[A-Z][\w ’-]{{2,35}}:|(?i:abstract|abbreviations|paper type)\b")
CODES_IN_LINE = re.compile(rf"[.;]\s(?={CODES}[^,;]*:|©)")
DOTS = re.compile(r"\s?[·•∙⋅|■▪●◼◆♦]\s?|\s[Á.]\s")
"""Older Springer fonts give "Á" for their raised dot."""
DASHES = re.compile(r"\s[–—]\s|\s?—\s?")
FULL_STOPS = re.compile(r"(?<!\b[A-Z])(?<!\b(?:vs|sp|St))(?<!\b(?:spp|var|nov))\.\s(?=\w)")
SPACES = re.compile(rf"\s[-/]\s|{GAP}")
UNLABELLED = re.compile(r"(?:[^|.:\d]{3,50} \| ?){2,}[^|:]*")
"""PNAS prints no label."""
NEXT_LINE = 1.6
MOST_LINES = 15


@dataclass(frozen=True)
class KeywordList:
    paragraph: Paragraph
    phrases: list[str]


def find_keyword_lists(
    lines: list[Line], speller: Speller, declared: list[list[str]]
) -> list[KeywordList]:
    """One for each of the paper's languages."""
    found = []
    for line in lines:
        label = LABEL.match(line.text.replace(GAP, " "))
        if not (label and not line.text[0].islower()) and not _is_unlabelled(line, lines):
            continue
        rest = line.text[label.end() :] if label else line.text
        opening = line if rest else _first_line(line, lines)
        if not opening:
            continue
        block = _block(opening, lines)
        listing = "\n".join([rest or opening.text, *(x.text for x in block[1:])])
        phrases = _phrases(listing, block, speller, declared)
        if _is_list(phrases, least=1 if label and label["mark"] not in (None, ".") else 2):
            found.append(KeywordList(Paragraph(block if rest else [line, *block]), phrases))
    return found


def _is_unlabelled(line: Line, lines: list[Line]) -> bool:
    if not (
        UNLABELLED.fullmatch(line.text)
        and any(map(str.islower, map(str.strip, line.text.split("|"))))
    ):
        return False
    above = (x for x in lines if x.page == line.page and 1 < x.step_to(line) < 4)
    return any(x.bold and x.overlaps(line) and SENTENCE_END.search(x.text) for x in above)


def _first_line(label: Line, lines: list[Line]) -> Line | None:
    """Under the label, or after it where labels have a column of their own."""
    under, after = line_under(label, lines), line_after(label, lines)
    if after and after.left - label.right < 10 * label.size:
        listed = re.search("[,;·•|]", after.text) and not CLAUSE.search(after.text)
        if listed and not (under and label.step_to(under) < NEXT_LINE and under.right < after.left):
            return after
    return under if under and label.step_to(under) < 3 and not _opens_other(under) else None


def _block(first: Line, lines: list[Line]) -> list[Line]:
    block = [first]
    while len(block) < MOST_LINES and (line := line_under(last := block[-1], lines)):
        runs_on = last.text.endswith((",", ";", "-", "·", "|", GAP)) or line.text[0].islower()
        one_a_line = len(last.text) < FULL_LINE and not re.search("[,;:]", last.text + first.text)
        more_stops = FULL_STOPS.search(last.text) and line.text.endswith(".")
        closed = last.text.endswith(".") and not (one_a_line or more_stops)
        if (
            last.step_to(line) > (2.6 if runs_on else NEXT_LINE)
            or (closed and not line.text[0].islower())
            or not set_alike([line], [first])
            or (line.bold and not last.bold)
            or _opens_other(line)
        ):
            break
        block.append(line)
    return block


def _opens_other(line: Line) -> bool:
    text = line.text
    heading = FIRST_SECTION.fullmatch(text) or LABEL.match(text) or NEXT_LABEL.match(text)
    return bool(heading or text.startswith(MARK) or is_notice(text) or _is_clause(text))


def _is_clause(text: str) -> bool:
    """Unlike "free will"."""
    return any(CLAUSE.search(part) and len(part.split()) > 2 for part in re.split("[,;·]", text))


def _phrases(
    listing: str, block: list[Line], speller: Speller, declared: list[list[str]]
) -> list[str]:
    listing = CODES_IN_LINE.split(listing.replace(MARK, ""))[0].strip(" .:—–")
    for items in declared:
        phrases = declared_phrases(items)
        if len(phrases) > 1 and column_key("".join(phrases)) == column_key(listing):
            return phrases
    if ";" not in listing:
        listing = _with_semicolons(listing, block)
    listing = speller.mend(listing)
    phrases = as_phrases(listing)
    if any(len(phrase.split()) > MOST_WORDS for phrase in phrases):
        phrases = as_phrases(listing.replace(";", ","))
    return [phrase.removeprefix("and ").strip(" .") for phrase in phrases if phrase.strip(" .")]


def _with_semicolons(listing: str, block: list[Line]) -> str:
    commas = listing.count(",")
    counts = {
        separator: len(separator.findall(listing))
        for separator in (DOTS, DASHES, FULL_STOPS, SPACES)
    }
    if listing.count("\n") > max(0, 2 * max(commas, *counts.values()) - 1):
        return _one_a_line(listing.split("\n"), block)
    for separator, least in ((DOTS, 0), (DASHES, commas / 2), (FULL_STOPS, commas / 2)):
        if counts[separator] and counts[separator] >= least:
            return separator.sub(";", listing)
    return listing if commas else SPACES.sub(";", listing)


def _one_a_line(texts: list[str], block: list[Line]) -> str:
    """A phrase that is too long for its column goes on indented, or in lower case."""
    capitalised = texts[0][:1].isupper()
    listing, widest = texts[0], max(line.right for line in block)
    for text, last, line in zip(texts[1:], block, block[1:], strict=False):
        full = last.right + line.size * len(text.split()[0] if text else "") / 2 > widest
        lower = capitalised and text.partition(" ")[0].islower() and full
        indented = 0.4 < (line.left - block[0].left) / line.size < 3
        listing += ("\n" if lower or indented or listing.endswith("-") else ";") + text
    return listing


def _is_list(phrases: list[str], least: int) -> bool:
    lengths = [len(phrase.split()) for phrase in phrases]
    if len(phrases) < least or any(map(_is_clause, phrases)):
        return False
    return max(lengths) <= MOST_WORDS and sum(lengths) <= 6 * len(lengths)


def declared_phrases(items: list[str]) -> list[str]:
    return as_phrases(items[0].strip(' ".') if len(items) == 1 else items)
