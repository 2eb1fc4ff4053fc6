"""ORCIDs and Scopus ids that an export lists apart from the names that they belong to."""

import re
from collections import defaultdict
from dataclasses import replace

from corpus.people.names.spelling import Name, parse_name
from corpus.people.names.variants import likeness, variant_blocks
from corpus.readers.authors import ORCID
from corpus.readers.record import Author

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


def _orcids(authors: list[Name], named: list[tuple[str, str]]) -> dict[int, str]:
    """The ORCID at each place. Its owner spells the name, so it need only fit, and fit one."""
    blocks = defaultdict(set)
    for place, author in enumerate(authors):
        for block in variant_blocks(author):
            blocks[block].add(place)
    owners = [(parse_name(name.strip()), orcid) for name, orcid in named]
    found: dict[int, str] = {}
    for fits in (lambda one, other: one.key == other.key, likeness):
        claims = defaultdict(set)
        for owner, orcid in owners:
            near = set().union(*(blocks[block] for block in variant_blocks(owner))) - found.keys()
            places = [place for place in near if fits(authors[place], owner)]
            if len(places) == 1 and orcid not in found.values():
                claims[places[0]].add(orcid)
        found |= {place: orcids.pop() for place, orcids in claims.items() if len(orcids) == 1}
    return found
