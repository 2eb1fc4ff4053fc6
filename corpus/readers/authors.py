"""People in a cell or a list. Names keep the spelling and the order that the file gives them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from corpus.names import (
    BODY,
    OF,
    PARTICLES,
    Name,
    is_given_name,
    is_organisation,
    likeness,
    only_initials,
    parse_name,
    variant_blocks,
    without_notes,
)
from corpus.readers.record import Author
from corpus.readers.values import as_items, as_text, one_line, written_list

NEIGHBOURS = 20
ORCID = re.compile(r"\d{4}-\d{4}-\d{4}-\d{3}[\dX]")
SCOPUS_ID = re.compile(r"(.+?) \((\d{6,})\)")
AND = r",? (?:and|&) "
SEAM = re.compile(rf"({AND}|, ?)")
PLAIN_NAME = re.compile(
    r"[A-Z][A-Za-z'-]+,?(?: (?!Et )(?:[A-Z][a-z][A-Za-z-]*+|(?:[A-Z]\.?-?){1,3})){1,3}"
)
"""Most names in a list need none of the rules below, which take several times as long."""
SUFFIX = re.compile(
    r"(?:Jr|Sr|Jnr|Snr|II|III|IV|2nd|3rd|\dth|Ph\.?D|M\.?D|M\.?Sc|MPH|Esq|Inc|Ltd|LLC)\.?"
)
HONORIFICS = re.compile(r"(?:(?:Prof|Dr|Assoc|Assist|Mr|Mrs|Ms)\.\s*(?:-?Ing\.\s*)?)+")
JOINED_PREFIXES = {
    "Mc", "Mac", "De", "Di", "Du", "La", "Le", "Van", "Von", "Fitz", "Del", "El", "Al",
}  # fmt: skip
AND_OTHERS = re.compile(
    r"(?i)(?:\bet\.? ?al(?:ii|\b)\.?|(?:^|\band |& )(?:others|colleagues|co-?workers)\b\.?"
    r"|\bu\. a\.|…|\.\.\.|\. \. \.)"
)
FIRM = re.compile(r"\w+ & \w+(?: Co\.?)?|\w{3,} and \w{3,}(?: \w{3,})+|[^,]+, (?:Inc|Ltd|LLC)\.?")
"""A lone word before "and" is no person: "Fisheries and Oceans Canada", "Ernst & Young"."""
LEAD_IN = re.compile(r"(?:and |& )?(?:(?:for|on behalf of) (?:the )?)?")


def as_authors(value: object, column: Iterable[str] = ()) -> list[Author]:
    """`column` is some other cells of the same table, which show how it writes a name."""
    if isinstance(value, str) and "@" in value and written_list(value) is None:
        value = "\n".join(map(without_notes, value.splitlines()))
    items = as_items(value, commas=False)
    alone = isinstance(value, str) and len(items) == 1 and items[0] == as_text(value)
    authors = []
    for item in items:
        if not alone and isinstance(item, str) and PLAIN_NAME.fullmatch(item):
            authors.append(Author(item))
        else:
            found = map(_author, _people(item, alone, column if alone else items[:NEIGHBOURS]))
            authors += [author for author in found if any(map(str.isalpha, author.name))]
    return authors


def _people(item: object, alone: bool, column: Iterable[Any]) -> Sequence[object]:
    """An item of a list is one name, unless it is plainly several."""
    if not isinstance(item, str):
        return [item]
    text = _bare(item)
    if alone:
        return split_names(text, inverted=text.count(",") == 1 and _inverts(tuple(column)))
    if ";" in text:
        return [name for part in text.split(";") for name in _people(part, False, ())]
    names = split_names(text, inverted=text.count(",") == 1)
    are_people = all(" " in name and not is_organisation(name) for name in names)
    # "Bin Mahmood, Ahmad Wafi" may look like two, so the rest of the list must be uninverted.
    uninverted = any("," not in str(other) and not is_organisation(str(other)) for other in column)
    several = text.count(",") > 1 or all(map(_has_initials, names)) or uninverted
    return names if names[1:] and are_people and several and "," in text else [text]


def _bare(name: str) -> str:
    name = without_notes(AND_OTHERS.sub("", one_line(name)))
    return re.sub(r"(?<=[a-z]{4})\.$", "", name.strip(" ,*†‡"))


def _author(item: object) -> Author:
    if not isinstance(item, dict):
        name = LEAD_IN.sub("", _bare(as_text(item)), count=1)
        if match := SCOPUS_ID.fullmatch(name):
            return Author(match[1], source_id=f"scopus:{match[2]}")
        return Author(name)
    orcid = ORCID.search(as_text(item.get("orcid") or item.get("ORCID")))
    return Author(_bare(_name(item)), orcid[0] if orcid else "", one_line(item.get("source_id")))


def _name(person: dict) -> str:
    def joined(*keys: str) -> str:
        return one_line([person.get(key) for key in keys])

    family = joined("non-dropping-particle", "prefix", "family", "last", "lastName")
    given = joined("given", "first", "firstName", "middle", "dropping-particle")
    inverted = ", ".join(filter(None, (family, joined("suffix"), given)))
    return joined("name") or joined("display_name") or joined("literal") or inverted


@lru_cache(maxsize=16)
def _inverts(column: tuple[str, ...]) -> bool:
    """Whether a column parts people at semicolons, and uses commas within names."""
    lists = [[item for item in cell.split(";") if item.strip()] for cell in column]
    within = sum(
        len(items) > 1 or len(split_names(one_line(items[0]))) == 1
        for items in lists
        if items and "," in items[0]
    )
    between = sum(len(items) == 1 and len(split_names(one_line(items[0]))) > 2 for items in lists)
    return within > between


def split_names(cell: str, inverted: bool = False) -> list[str]:
    """Names with no semicolons between them, where "," and "and" may also be part of a name."""
    if re.fullmatch(r"\w+, [\w.-]+(?: \w\.?)*", cell) and not is_organisation(cell):
        return _persons(cell, inverted)
    if FIRM.fullmatch(cell):
        return [cell]
    pieces = SEAM.split(cell)
    names: list[str] = []
    done = 0
    for start, end in _organisations(pieces):
        names += _persons("".join(pieces[done : max(done, start - 1)]), inverted)
        names.append("".join(pieces[start:end]))
        done = end + 1
    return names + _persons("".join(pieces[done:]), inverted)


def _organisations(pieces: list[str]) -> list[tuple[int, int]]:
    """Where each starts and ends. The pieces are parts of names, and the seams between those."""
    spans: list[tuple[int, int]] = []
    for place in range(0, len(pieces), 2):
        if spans and spans[-1][1] == place - 1 and _goes_on(pieces, spans[-1][0], place):
            spans[-1] = spans[-1][0], place + 1
        elif is_organisation(pieces[place]):
            # "Food and Drug Administration" starts with a lone word; so does "Voss, Ada and ...".
            lone = [" " not in part for part in pieces[max(0, place - 4) : place : 2]]
            joined = lone in ([True], [False, True]) and pieces[place - 1].strip() != ","
            spans.append((place - 2 * joined, place + 1))
    return spans


def _goes_on(pieces: list[str], start: int, place: int) -> bool:
    """Whether a part is more of the organisation before it, as "Prevention" is."""
    part, opening = pieces[place], "".join(pieces[start : min(place, start + 20)])
    if _has_initials(part) or any(map(only_initials, pieces[place + 2 : place + 3])):
        return False
    if BODY.search(part) and BODY.search(opening):
        return len(part.split()) <= 2 and bool(OF.search(opening))
    return " " not in part or bool(OF.search(opening)) or is_organisation(part)


def _persons(text: str, inverted: bool) -> list[str]:
    return [name for stretch in re.split(AND, text) for name in _split_at_commas(stretch, inverted)]


def _split_at_commas(stretch: str, inverted: bool) -> list[str]:
    parts: list[str] = []
    for part in filter(None, map(str.strip, stretch.split(","))):
        if parts and SUFFIX.fullmatch(part) and (" " in parts[-1] or not part.isupper()):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    if len(parts) == 3 and {"I", "V"} & set(parts[1:]):  # Web of Science takes these for suffixes.
        return [", ".join(parts)]
    families, givens = parts[::2], parts[1::2]
    if givens and len(families) == len(givens) and _are_inverted(families, givens, inverted):
        return [f"{family}, {given}" for family, given in zip(families, givens, strict=True)]
    return _split_run_together(parts[0]) if len(parts) == 1 else parts


def _are_inverted(families: list[str], givens: list[str], usual: bool) -> bool:
    if not any(map(str.isupper, families[0] + givens[0])):  # Chinese names are never inverted.
        return False
    if all(map(only_initials, givens)) or all(map(_is_one_name, families)):
        return True
    return all(_is_inverted(*pair, usual) for pair in zip(families, givens, strict=True))


def _is_inverted(family: str, given: str, usual: bool) -> bool:
    """ "García Hernández, María José" is one person, and "Ann Lee, Bo Chen" are two."""
    first, *_ = family.split()
    words = given.split(",")[0].split()
    spelt_out = [word for word in words if not only_initials(word)]
    if len(words) == 1:
        return not (_has_initials(family) and only_initials(given))
    if _has_initials(family):  # "Gómez R., Carlos A." and "Redman A., Wiek A."
        return not only_initials(first) and bool(spelt_out) and all(map(is_given_name, spelt_out))
    if only_initials(words[-1]):
        return True
    evidence = is_given_name(words[-1]) - is_given_name(first)
    return evidence > 0 or (evidence == 0 and usual)


def _has_initials(name: str) -> bool:
    return any(map(only_initials, name.split()))


def _is_one_name(text: str) -> bool:
    words = text.split(",")[0].split()
    return sum(not (word.lower() in PARTICLES or SUFFIX.fullmatch(word)) for word in words) <= 1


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


NAMED_ORCID = re.compile(rf"([^;/]{{1,100}})/ ?({ORCID.pattern})")


def with_ids(authors: list[Author], ids: str) -> list[Author]:
    """Web of Science lists ORCIDs after names; Scopus lists its ids in the order of the names."""
    if named := NAMED_ORCID.findall(" ".join(ids.split())):
        orcids = _orcids([parse_name(author.name) for author in authors], named)
        return [
            replace(author, orcid=orcids.get(place, author.orcid))
            for place, author in enumerate(authors)
        ]
    numbers = re.findall(r"\d{6,}", ids)
    if len(numbers) != len(authors):
        return authors
    return [
        replace(author, source_id=f"scopus:{number}")
        for author, number in zip(authors, numbers, strict=True)
    ]


def _same_name(one: Name, other: Name) -> bool:
    return one.key == other.key


def _same_initials(one: Name, other: Name) -> bool:
    return len(one.given) == len(other.given) and bool(likeness(one, other))


def _orcids(authors: list[Name], named: list[tuple[str, str]]) -> dict[int, str]:
    """The ORCID at each place. Its owner spells the name, so it need only fit, and fit one."""
    blocks = defaultdict(set)
    for place, author in enumerate(authors):
        for block in variant_blocks(author):
            blocks[block].add(place)
    owners = [(parse_name(name.strip()), orcid) for name, orcid in named]
    found: dict[int, str] = {}
    for fits in (_same_name, _same_initials, likeness):
        claims = defaultdict(set)
        for owner, orcid in owners:
            near = set().union(*(blocks[block] for block in variant_blocks(owner))) - found.keys()
            places = [place for place in near if fits(authors[place], owner)]
            if len(places) == 1 and orcid not in found.values():
                claims[places[0]].add(orcid)
        found |= {place: orcids.pop() for place, orcids in claims.items() if len(orcids) == 1}
    return found
