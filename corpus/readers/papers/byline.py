"""The authors' names under a paper's title."""

import re

from corpus.readers.authors import PARTICLES, as_authors
from corpus.readers.papers.glyphs import MARK
from corpus.readers.papers.lines import Line
from corpus.readers.values import column_key

BETWEEN_NAMES = re.compile(rf"[{MARK},;·•|&*∗†‡§¶✉\d]|\band\b|\bAND\b|\S+@\S+|^[Bb]y ")
INSTITUTION = re.compile(
    r"(?i)universi|institut|department|dept\b|school|college|laborator|\blabs?\b|cent(?:er|re)\b"
    r"|research|faculty|hospital|\binc\b|\bltd\b|academy|corporation|science|technolog|engineering"
    r"|\bmember\b|\bfellow\b|\bieee\b|abstract|article|editor|received|published|journal|division"
)


def names_in(line: Line) -> list[str]:
    if line.text.startswith(MARK):  # An affiliation, after the mark that refers to it.
        return []
    parts = [" ".join(part.split()) for part in BETWEEN_NAMES.split(line.text)]
    names = [part for part in parts if _is_name(part)]
    if names and names[0].isupper():  # ACM follows "KIM LEE," with her address.
        names = list(filter(str.isupper, names))
    return names if names and names[0] == next(filter(None, parts)) else []


def _is_name(text: str) -> bool:
    words = text.split()
    spelt = all(re.fullmatch(r"[^\W\d_][\w.'’´-]*", word) for word in words)
    capitalised = all(word[0].isupper() or word in PARTICLES for word in words)
    return 2 <= len(words) <= 5 and spelt and capitalised and not INSTITUTION.search(text)


def find_authors(front: list[Line], declared: str) -> list[str]:
    """Names set like the first one. The file's own list is used if the page bears it out."""
    printed: list[str] = []
    first = next(filter(names_in, front), None)
    for line in front if first else ():
        if first and (line.size, line.bold) == (first.size, first.bold):
            if line.text.startswith(MARK) or (INSTITUTION.search(line.text) and not names_in(line)):
                break
            printed += names_in(line)
    page = column_key(" ".join(line.text for line in front))
    listed = [author.name for author in as_authors(declared)]
    words = [column_key(word) for name in listed for word in name.split()]
    if len(listed) >= len(printed) and len(words) > len(listed) and all(w in page for w in words):
        return listed
    return list(dict.fromkeys(printed))
