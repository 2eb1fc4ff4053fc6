"""A paper's own keyword line is its authors' answer, so no method or annotator may read it."""

import re
from collections.abc import Iterator

from corpus.readers.record import Record
from corpus.readers.values import as_phrases

LABEL = re.compile(
    r"(?:(?:Additional|Author|Authors['’]?|ADDITIONAL|AUTHOR) )?"
    r"(?i:key[ -]?words?(?: (?:and|&) phrases)?|key[ -]?phrases|key terms|index terms"
    r"|mots[ -]cl[ée]f?s|schl[üa](?:ssel|g)w[öo]rter|palabras[ -]claves?|palavras[ -]chaves?"
    r"|parole[ -]chiave|anahtar (?:kelimeler|sözcükler)|ключевые слова|关键词|kata kunci"
    r"|trefwoorden|słowa kluczowe|descrip?tores|unitermos|index words|(?:key )?indexing terms)"
    r"\b[*_]{0,2}(?P<mark>[^\S\n]*(?:[:：—–]|-{2,3}|-(?= )|(?<= )-|\.(?=\s)))?[*_]{0,2}[^\S\n]*"
)
LABEL_HINTS = (
    *(
        "key",
        "index t",
        "index w",
        "indexing t",
        "mots",
        "schl",
        "pala",
        "parole",
        "anahtar",
        "ключевые",
        "关键词",
        "kata k",
    ),
    *("trefw", "słowa k", "descritores", "descriptores", "unitermos"),
)
OPENING = re.compile(r"(?:^|\n)[\s#*_]*\Z")
SENTENCE_END = re.compile(r"(?:[.!?)\]][\"”’]?\s*|\s\s)\Z")
NEXT_SECTION = re.compile(
    r"\s*(?:(?:\d|[IVX]+)[.)]?(?:\s+[A-Z][a-zA-Z]{3}|\s*$)|#|©|[^:,;]{3,40}:"
    r"|(?i:abstract|introduction|background|general terms|categories and subject|copyright"
    r"|(?:ams|msc|jel|pacs|acm)\b|mathematics subject|received\b))"
)
LIST_END = re.compile(
    r"(?<!\b[A-Z])(?<!\bvs)(?<!\bSt)\.(?=\s|$)"
    r"|\s(?=(?:(?:1|I)\.?\s+)?(?:Introduction|INTRODUCTION)\s+[A-Z]|©)"
)
SEPARATOR = re.compile(r"[,;·•|]")
SPACED_SEPARATOR = re.compile(r"\s[-/.⋅∙]\s|\s{3,}|\t")
CLAUSE = re.compile(r"\b(?:is|are|was|were|be|we|you|it|they|that|which|can|will|has|have|this)\b")
FRONT_MATTER = 12_000
LONGEST_LIST = 1500
MOST_LINES = 5
"""A paper may have one for each of its languages."""
MOST_WORDS = 9
WRAPPED_LINE = 35


def move_keyword_line(record: Record) -> None:
    """Move the line into `keyword_line`. It becomes the keyphrases if none were supplied."""
    for part in ("abstract", "body"):
        for _ in range(MOST_LINES):
            if not (found := _find(text := getattr(record, part))):
                break
            start, end, phrases = found
            record.keyword_line = f"{record.keyword_line}\n{text[start:end].strip()}".strip()
            record.keyphrases = record.keyphrases or phrases
            setattr(record, part, f"{text[:start].rstrip()}\n\n{text[end:].lstrip()}".strip())


def _find(text: str) -> tuple[int, int, list[str]] | None:
    for label in _labels(text):
        before = text[max(0, label.start() - 8) : label.start()]
        opening = OPENING.search(before if label.start() <= 8 else f"x{before}")
        if not _introduces_list(label, bool(opening), before):
            continue
        end = label.end() + _list_length(text[label.end() : label.end() + LONGEST_LIST])
        phrases = _phrases(text[label.end() : end])
        if _is_list(phrases, least=1 if opening and label["mark"] not in (None, ".") else 2):
            return label.start() - (len(opening[0]) if opening else 0), end, phrases
    return None


def _labels(text: str) -> list[re.Match[str]]:
    """Labels near either end. Searching for a few plain words first is many times faster."""
    tail = max(FRONT_MATTER, len(text) - LONGEST_LIST)
    starts = [
        offset + place
        for offset, stretch in ((0, text[:FRONT_MATTER]), (tail, text[tail:]))
        for place in _hints(stretch.replace("İ", "I").lower())
    ]
    found = (LABEL.search(text, max(0, start - 11), start + 40) for start in sorted(starts))
    return list(filter(None, found))


def _hints(stretch: str) -> Iterator[int]:
    for hint in LABEL_HINTS:
        place = -1
        while (place := stretch.find(hint, place + 1)) >= 0:
            yield place


def _introduces_list(label: re.Match[str], opens_line: bool, before: str) -> bool:
    """A wrapped sentence may also start a line with "keywords:", but not with a capital."""
    starts_afresh = not before.strip() or before.endswith("\n\n") or SENTENCE_END.search(before)
    if not opens_line:
        return bool(starts_afresh and not label[0][0].islower() and label["mark"])
    if label[0][0].islower():
        return bool(starts_afresh and label["mark"])
    listing = label.string[label.end() : label.end() + 80].partition("\n")[0]
    plural = not label[0].strip().lower().endswith("word")
    return bool(
        label["mark"] or (plural and (not listing or listing[0].isupper() or "·" in listing))
    )


def _list_length(text: str) -> int:
    """A list runs to a full stop, a gap, a heading, or the end of a line that was not wrapped."""
    end = len(text) - len(text.lstrip())
    lines = text[end:].split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if (stop := LIST_END.search(line)) and not line[: stop.start()].endswith(" "):
            return end + stop.end()
        end += len(line) + 1
        if not following.strip() or not _continues(line.rstrip(), following, lines[0]):
            break
    return min(end, len(text))


def _continues(line: str, following: str, first: str) -> bool:
    if line.endswith((",", ";", "-", "·")):
        return not re.match(r"\s*(?:1\.?\s+)?introduction\s*$", following, re.IGNORECASE)
    if NEXT_SECTION.match(following) or not _is_list(_phrases(following), least=1):
        return False
    if not SEPARATOR.search(first):
        return len(first) < 2 * WRAPPED_LINE and not following.rstrip().endswith(".")
    wrapped = len(line) >= WRAPPED_LINE
    return following.lstrip()[0].islower() or (wrapped and _ends_list(following))


def _ends_list(line: str) -> bool:
    """Whether a capitalised line is more of the list, and not the opening of the text."""
    return bool(SEPARATOR.search(line)) or len(line.split()) <= 3


def _phrases(listing: str) -> list[str]:
    listing = re.sub(r"(?m)^\s*[-*•] ", "", listing.strip().rstrip(".*_"))
    listing = re.sub(r"\s[–—]\s", "; ", listing)
    if SEPARATOR.search(listing):
        listing = " ".join(re.sub(r"(?<=[a-z])- ?\n\s*(?=[a-z])", "", listing).split())
    else:
        listing = SPACED_SEPARATOR.sub(";", listing)
    phrases = as_phrases(listing)
    if any(len(phrase.split()) > MOST_WORDS for phrase in phrases):
        phrases = as_phrases(listing.replace(";", ","))
    return [phrase.removeprefix("and ") for phrase in phrases]


def _is_list(phrases: list[str], least: int) -> bool:
    lengths = [len(phrase.split()) for phrase in phrases]
    if len(phrases) < least or any(map(CLAUSE.search, phrases)):
        return False
    return max(lengths) <= MOST_WORDS and sum(lengths) <= 5 * len(lengths)
