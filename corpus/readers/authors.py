"""People in a cell or a list. Names keep the spelling and the order that the file gives them."""

import re
from dataclasses import replace

from corpus.readers.record import Author
from corpus.readers.values import as_items, as_text, column_key, one_line

ORCID = re.compile(r"\d{4}-\d{4}-\d{4}-\d{3}[\dX]")
NAMED_ORCID = re.compile(rf"([^;/]{{1,100}})/({ORCID.pattern})")
SCOPUS_ID = re.compile(r"(.+?) \((\d{6,})\)")
AND = re.compile(r",?\s+(?:and|&)\s+")
SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|Ph\.?D|M\.?D)\.?")
HONORIFICS = re.compile(r"(?:(?:Prof|Dr|Assoc|Assist|Mr|Mrs|Ms)\.\s*(?:-?Ing\.\s*)?)+")
PARTICLES = {"van", "von", "de", "der", "den", "del", "della", "di", "da", "dos", "la", "le", "ter"}
JOINED_PREFIXES = {
    "Mc", "Mac", "De", "Di", "Du", "La", "Le", "Van", "Von", "Fitz", "Del", "El", "Al",
}  # fmt: skip
AND_OTHERS = re.compile(r"(?:\bet al\.?|…|\.\.\.)$")
PUBMED_LIST = re.compile(r"(?:[^,]+ [A-Z]{1,3}, )+[^,]+ [A-Z]{1,3}\.?")


def as_authors(value: object) -> list[Author]:
    if isinstance(value, str):
        value = AND_OTHERS.sub("", value.rstrip()).rstrip(" ,")
    items = as_items(value, commas=False)
    if isinstance(value, str) and len(items) == 1 and items[0] == as_text(value):
        items = split_names(one_line(value))
    elif isinstance(value, str):
        items = [name for item in items for name in _pubmed_names(item)]
    return [author for author in map(_author, items) if author.name]


def _pubmed_names(item: object) -> list:
    """PubMed puts commas between people, and a semicolon only before a group's name."""
    return item.split(", ") if isinstance(item, str) and PUBMED_LIST.fullmatch(item) else [item]


def with_ids(authors: list[Author], ids: str) -> list[Author]:
    """Web of Science lists ORCIDs after names; Scopus lists its ids in the order of the names."""
    if orcids := {column_key(name): orcid for name, orcid in NAMED_ORCID.findall(ids)}:
        return [
            replace(author, orcid=orcids.get(column_key(author.name), "")) for author in authors
        ]
    numbers = re.findall(r"\d{6,}", ids)
    if len(numbers) != len(authors):
        return authors
    return [
        Author(author.name, author.orcid, f"scopus:{number}")
        for author, number in zip(authors, numbers, strict=True)
    ]


def _author(item: object) -> Author:
    if not isinstance(item, dict):
        name = one_line(item).removeprefix("and ")
        if match := SCOPUS_ID.fullmatch(name):
            return Author(match[1], source_id=f"scopus:{match[2]}")
        return Author(name)
    orcid = ORCID.search(as_text(item.get("orcid") or item.get("ORCID")))
    return Author(_name(item), orcid[0] if orcid else "", one_line(item.get("source_id")))


def _name(person: dict) -> str:
    def joined(*keys: str) -> str:
        return one_line([person.get(key) for key in keys])

    family = joined("non-dropping-particle", "family", "last", "lastName")
    given = joined("given", "first", "firstName", "middle", "dropping-particle")
    inverted = ", ".join(filter(None, (family, joined("suffix"), given)))
    return joined("name") or joined("display_name") or joined("literal") or inverted


def split_names(cell: str) -> list[str]:
    """Names with no semicolons between them, where a comma may also be part of a name."""
    return [name for stretch in AND.split(cell) for name in _split_at_commas(stretch)]


def _split_at_commas(stretch: str) -> list[str]:
    parts: list[str] = []
    for part in filter(None, map(str.strip, stretch.split(","))):
        if parts and SUFFIX.fullmatch(part):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    families, givens = parts[::2], parts[1::2]
    if givens and len(families) == len(givens) and _are_inverted(families, givens):
        return [f"{family}, {given}" for family, given in zip(families, givens, strict=True)]
    return _split_run_together(parts[0]) if len(parts) == 1 else parts


def _are_inverted(families: list[str], givens: list[str]) -> bool:
    if not any(map(str.isupper, families[0] + givens[0])):  # Chinese names are never inverted.
        return False
    if all(map(_is_initials, givens)) or all(map(_is_one_name, families)):
        return True
    # "García Márquez, Gabriel J." is one person; "Ann Lee, Bo Chen" and "Lee A., Chen B." are two.
    if len(givens) != 1 or any(map(_is_initials, families[0].split())):
        return False
    return " " not in givens[0] or _is_initials(givens[0].split()[-1])


def _is_initials(text: str) -> bool:
    words = re.findall(r"\w+", text.split(",")[0])
    return bool(words) and all(word.isupper() and len(word) <= 3 for word in words)


def _is_one_name(text: str) -> bool:
    words = [word for word in text.split(",")[0].split() if word.lower() not in PARTICLES]
    return len(words) <= 1


def _split_run_together(text: str) -> list[str]:
    """Springer writes "Ann LeeBo Chen": a capital inside a middle word starts the next name."""
    names, start = [], 0
    for word in re.finditer(r"(?<= )\S+(?= )", text):
        for seam in range(word.start() + 1, word.end()):
            prefix = text[max(start, word.start()) : seam]
            if text[seam - 1].islower() and text[seam].isupper() and prefix not in JOINED_PREFIXES:
                names.append(text[start:seam])
                start = seam
    return [HONORIFICS.sub("", name) for name in (*names, text[start:])]
