"""Whether two records are the same document, whatever database each was exported from."""

import hashlib
import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from corpus.readers.record import Record
from corpus.readers.rows import plain

WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")
SUBTITLE = re.compile(r"[:?;.]\s|\s[-–—]+\s|—|\s[(\[]")
NUMBER = re.compile(r"\d+[a-z]?|[ivx]+|[a-d]")
SEQUEL = re.compile(
    r"parts?|vol|volume|book|teil|band|tome|reply|response|rejoinder|comments?|commentary|"
    r"erratum|corrigendum|correction|addendum|lab|laboratory|revisited"
)
"""Words by which a longer title names another work."""
COMPARED_CHARACTERS = 20_000
ALIKE = 0.6
DISTINCTIVE_TITLE = 4
"""Words. Shorter titles, such as "Editorial", belong to many documents."""
TITLE_OPENING = 32
TEXT_OPENING = 200
LONG_TITLE = 60
"""Letters. Two works seldom share so many, and no export cuts a title sooner without saying so."""
MOST_SUBTITLES = 5
CORRECTED_WORDS = 3


class Keys(NamedTuple):
    """Documents that may be the same share at least one of these."""

    key: str
    """Stands for the title, or else the text."""
    title_opening: str
    text_opening: str


def keys_of(record: Record) -> Keys:
    compared = 2 * TEXT_OPENING if record.title else COMPARED_CHARACTERS
    return _keys(record.title, (record.abstract or record.body)[:compared])


@lru_cache(maxsize=1024)  # A batch asks for each record's keys several times.
def _keys(title: str, text: str) -> Keys:
    spellings = (
        "".join(_title_words(title) if title else _words(text)),
        "".join(_title_words(SUBTITLE.split(plain(title), 1)[0]))[:TITLE_OPENING],
        "".join(_words(plain(text[: 2 * TEXT_OPENING])))[:TEXT_OPENING],
    )
    digests = [hashlib.blake2b(each.encode(), digest_size=8).hexdigest() for each in spellings]
    return Keys(digests[0], digests[1] * bool(spellings[1]), digests[2] * bool(spellings[2]))


def _words(text: str, most: int | None = COMPARED_CHARACTERS) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", text[:most].casefold())
    return WORD.findall(re.sub("[\u0300-\u036f]", "", decomposed))


@lru_cache(maxsize=4096)
def _title_words(title: str) -> tuple[str, ...]:
    """Titles that earlier releases stored may still hold their markup."""
    return tuple(_words(plain(title)))


def _overlap(one: set, other: set) -> bool:
    return bool(one and other) and len(one & other) >= ALIKE * min(len(one), len(other))


def texts_alike(one: str, other: str) -> bool:
    return one == other or _overlap(set(pairwise(_words(one))), set(pairwise(_words(other))))


def keeps(old: str, new: str) -> bool:
    """Whether a text has all the words of another, but for a misspelling or two.

    Being alike is not enough where nothing else agrees: two syllabi may share most of a template.
    """
    if old == new or not old:
        return True
    before, after = set(_words(old, None)), set(_words(new, None))
    lost, gained = before - after, after - before
    misspelt = (word.isalpha() and get_close_matches(word, gained, 1, 0.8) for word in lost)
    return len(lost) <= CORRECTED_WORDS and all(misspelt) and texts_alike(old, new)


def titles_agree(one: str, other: str, plainly: bool = False) -> bool:
    """Whether they are the same, or one is the other cut short or without its subtitle.

    `plainly` is for records whose texts cannot be compared, where a few words may tell two apart.
    """
    short, long = sorted((one, other), key=lambda title: len("".join(_title_words(title))))
    start, words = "".join(_title_words(short)), _title_words(long)
    if start == "".join(words):
        return True
    if not start or not "".join(words).startswith(start):
        return False
    if short.rstrip("] ").endswith(("...", "…")):
        return True
    ends = list(accumulate(map(len, words)))
    following, *further = words[sum(end <= len(start) for end in ends) :]
    title = plain(long)
    marks = islice(SUBTITLE.finditer(title), MOST_SUBTITLES)
    at_subtitle = any(start == "".join(_words(title[: mark.start()])) for mark in marks)
    if SEQUEL.fullmatch(following) or (
        NUMBER.fullmatch(following) and not (at_subtitle and further)
    ):
        return False
    if at_subtitle or len(start) >= LONG_TITLE:
        return True
    return is_distinctive(short) and not (plainly and len(start) in ends)


def disagreement(stored: Record, record: Record) -> str:
    """Why two records that share an id or a DOI are not one document; "" if they are."""
    if stored.doi and record.doi and stored.doi != record.doi:
        return "DOI"
    same_doi = bool(stored.doi) and stored.doi == record.doi
    if not (stored.title and record.title):
        return "" if same_doi or texts_alike(stored.text, record.text) else "text"
    if titles_agree(stored.title, record.title):
        return ""
    # Databases differ over subtitles and symbols; a DOI is evidence enough to allow for that.
    words = (set(_title_words(each.title)) for each in (stored, record))
    return "" if same_doi and _overlap(*words) else "title"


def facts_differ(stored: Record, record: Record) -> bool:
    """Whether their years or their authors say that they are two documents."""
    names = _name_words(stored), _name_words(record)
    return _years_apart(stored, record) > 1 or (all(names) and not names[0] & names[1])


def same_content(stored: Record, record: Record) -> bool:
    """For records with a key in common, but no id or DOI."""
    if facts_differ(stored, record) or disagreement(stored, record):
        return False
    signed = bool(stored.authors and record.authors)
    distinctive = is_distinctive(stored.title) or is_distinctive(record.title)
    if texts := shared_texts(stored, record):
        is_abstract = bool(stored.abstract and record.abstract)
        if (signed and distinctive) or (is_abstract and not texts[1:] and (signed or distinctive)):
            return texts_alike(*texts[0])
        return all(keeps(one, other) or keeps(other, one) for one, other in texts)
    if _years_apart(stored, record) or not titles_agree(stored.title, record.title, plainly=True):
        return False
    whole = "".join(_title_words(stored.title)) == "".join(_title_words(record.title))
    shortest = min(stored.title, record.title, key=len)
    return signed or (is_distinctive(shortest) and (whole or len(shortest) >= LONG_TITLE))


def shared_texts(stored: Record, record: Record) -> list[tuple[str, str]]:
    """The abstracts if both have one, and likewise the bodies."""
    pairs = ((stored.abstract, record.abstract), (stored.body, record.body))
    return list(filter(all, pairs))


def is_distinctive(title: str) -> bool:
    return len(_title_words(title)) >= DISTINCTIVE_TITLE


def _years_apart(stored: Record, record: Record) -> int:
    return abs(stored.year - record.year) if stored.year and record.year else 0


def _name_words(record: Record) -> set[str]:
    return {word for author in record.authors for word in _words(author.name) if len(word) > 1}
