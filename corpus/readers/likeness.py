"""Whether two records are the same document, whatever database each was exported from."""

import hashlib
import re
import unicodedata
from itertools import pairwise

from corpus.readers.record import Record

WORD = re.compile(r"[^\W_]+(?:\+\+|#)?")
COMPARED_CHARACTERS = 20_000
ALIKE = 0.6
DISTINCTIVE_TITLE = 4
"""Words. Shorter titles, such as "Editorial", belong to many documents."""


def _words(text: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", text[:COMPARED_CHARACTERS].casefold())
    return WORD.findall(re.sub("[\u0300-\u036f]", "", decomposed))


def _spelling(text: str) -> str:
    return "".join(_words(text))


def content_key(record: Record) -> str:
    """Documents that may be the same share this: it stands for the title, or else the text."""
    spelling = _spelling(record.title or record.abstract or record.body)
    return hashlib.blake2b(spelling.encode(), digest_size=8).hexdigest()


def _overlap(one: set, other: set) -> bool:
    return bool(one and other) and len(one & other) >= ALIKE * min(len(one), len(other))


def _texts_alike(one: str, other: str) -> bool:
    return one == other or _overlap(set(pairwise(_words(one))), set(pairwise(_words(other))))


def disagreement(stored: Record, record: Record) -> str:
    """Why two records that share an id or a DOI are not one document; "" if they are."""
    if stored.doi and record.doi and stored.doi != record.doi:
        return "DOI"
    same_doi = bool(stored.doi) and stored.doi == record.doi
    if not (stored.title and record.title):
        return "" if same_doi or _texts_alike(stored.text, record.text) else "text"
    if _spelling(stored.title) == _spelling(record.title):
        return ""
    # Databases differ over subtitles and symbols; a DOI is evidence enough to allow for that.
    alike = same_doi and _overlap(set(_words(stored.title)), set(_words(record.title)))
    return "" if alike else "title"


def same_content(stored: Record, record: Record) -> bool:
    """For records with one content key, but no id or DOI in common."""
    years_apart = abs(stored.year - record.year) if stored.year and record.year else 0
    if disagreement(stored, record) or years_apart > 1:
        return False
    names = [_name_words(stored), _name_words(record)]
    if all(names) and not names[0] & names[1]:
        return False
    for part in ("abstract", "body"):
        if (one := getattr(stored, part)) and (other := getattr(record, part)):
            return _texts_alike(one, other)
    return not years_apart and (all(names) or len(_words(record.title)) >= DISTINCTIVE_TITLE)


def _name_words(record: Record) -> set[str]:
    return {word for author in record.authors for word in _words(author.name) if len(word) > 1}
