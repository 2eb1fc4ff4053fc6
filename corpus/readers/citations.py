"""Telling the entries of a reference list from the text around them."""

import re

NAME = r"(?:(?:van|von|de|der|den|del|da|di|la|le) )*[A-ZÀ-ÞĀ-žА-Я][\w’'-]+"
MARK = r"\[[\w+ ]{1,12}\] ?|\(?\d{1,3}[.)]? ?"
YEAR = r"(?:1[5-9]\d\d|20\d\d)[a-z]?"
LINK = r"(?:https?://|www\.|doi: ?|\b10\.\d{4,9}/)\S+"
AUTHOR = re.compile(
    rf"(?:{MARK})?(?:[-–—_]{{3,}}"  # The same author as above.
    rf"|{NAME}(?: {NAME})?,? (?:[A-ZÀ-ÞА-Я](?:[.,]|-[A-Z])|[A-Z]{{2,3}}[,.: ]|[A-Z] \(?\d)"
    rf"|(?:[A-Z]\.[ -]?){{1,4}}{NAME}"
    rf"|{NAME},? (?:[A-Z]\.? |{NAME} )?{NAME}(?:[,.]| and | & )"
    rf"|{NAME}(?: (?:{NAME}|of|for|and|on)){{0,8}}[.,]? \(?{YEAR}[).:,])"
)
SIGNS = (
    re.compile(r"\A(?:\[[\w+ ]{1,12}\]|\d{1,3}\.) ?\S"),
    re.compile(
        rf"\((?:{YEAR}|n\.\s?d\.|in press|forthcoming)[,)]|[.,;] {YEAR}(?:[.,;:)]|$| [A-Z]\w\w\b)"
    ),
    re.compile(rf"{LINK}|\bISBN\b|\barXiv\b"),
    re.compile(r"\b(?:pp?|[Vv]ol|[Nn]o|S)\. ?\d|\d ?\(\d+(?:[-–]\d+)?\)|[:,] ?e?\d+ ?[-–] ?\d+"),
    re.compile(
        r"\bet al\b|\b[Ee]ds?\.|\b(?:[Ee]dition|edn|Press|Publish\w+|Verlag|Journal|Proc\w*\.|"
        r"Proceedings|Retrieved|Accessed|[Tt]hesis)\b|\. [A-Z][\w ,]{2,25}: [A-Z]"
    ),
)
"""A number, a date, an address, a place within a publication, and a publisher."""
PROSE = re.compile(r"\b(?:is|are|was|were|be|we|you|your|it|they|that|which|will|must|this)\b")
MOST_PROSE_WORDS = 2
"""A cited title may have a few, and prose about citations has more."""
LONGEST = 700
LONGEST_TITLE = 50
"""Words."""


def is_citation(text: str) -> bool:
    """Whether a paragraph is an entry of a reference list, or several run together."""
    entries = max(1, len(re.findall(rf"\b{YEAR}\b", text)))
    if len(text) > LONGEST * entries:
        return False
    if re.fullmatch(rf"(?:{MARK})?{LINK}", text):
        return True
    words = text.split()
    if len(words) > LONGEST_TITLE and sum(map(str.islower, words)) > 0.75 * len(words):
        return False  # Prose in any language that names "Lee et al. 2019" has few capitals.
    signs = bool(AUTHOR.match(text)) + sum(bool(sign.search(text)) for sign in SIGNS)
    return signs >= 2 + (len(PROSE.findall(text)) > MOST_PROSE_WORDS * entries) * 2
