"""People who are likely to be one person under two spellings."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import combinations

from corpus.people.names.doubts import Candidate, Doubt
from corpus.people.names.identity import grouped
from corpus.people.names.mentions import Evidence
from corpus.people.names.spelling import Name
from corpus.people.names.variants import (
    REORDERED,
    SAME_INITIALS,
    SHORTENED,
    likeness,
    variant_blocks,
)

# "Y. Wang" fits so many that offering each would bury the good suggestions.
MOST_CANDIDATES = 3
MOST_SPELLINGS_WEIGHED = 20
# With a common family name, these take a shared co-author: Xiao Li is not Xiaonan Li, or Li Xiao.
FAINT = (SAME_INITIALS, REORDERED, SHORTENED)


def likely_variants(people: Sequence[Candidate], evidence: Evidence) -> Iterator[Doubt]:
    @cache
    def clues(person: Candidate) -> set[Hashable]:
        return {clue for mention in person.mentions for clue in evidence.of_coauthors(mention)}

    bearers: dict[Name, list[Candidate]] = defaultdict(list)
    for person in sorted(people, key=lambda person: person.rank, reverse=True):
        for name in _fullest(person):
            bearers[name].append(person)
    alike = _alike(list(bearers))
    for person in people:
        found = {
            other.id: (other, reason)
            for name in _fullest(person)
            for variant, reason in alike[name]
            for other in bearers[variant][: 1 if variant.is_initials else MOST_CANDIDATES + 1]
            if other.rank > person.rank and not person.is_apart_from(other)
        }
        yield from _offers(person, list(found.values()), evidence, clues)


def _alike(names: Sequence[Name]) -> dict[Name, list[tuple[Name, str]]]:
    """Each name's variants, itself among them, with how they are alike."""
    alike = {name: {name: likeness(name, name)} for name in names}
    for block in grouped(names, variant_blocks):
        for one, other in combinations(block, 2):
            if reason := likeness(one, other):
                alike[one][other] = alike[other][one] = reason
    return {
        name: list(found.items()) if len(found) <= MOST_SPELLINGS_WEIGHED else []
        for name, found in alike.items()
    }


def _fullest(person: Candidate) -> list[Name]:
    """Baoquan Chen is not like Bei Chen for having once signed as "B. Chen"."""
    names = [name for name in person.names if not name.is_initials] or person.names
    return sorted(names, key=lambda name: name.key)


def _offers(
    person: Candidate,
    found: list[tuple[Candidate, str]],
    evidence: Evidence,
    clues: Callable[[Candidate], set[Hashable]],
) -> Iterator[Doubt]:
    found = [pair for pair in found if pair[0].rank[0]] or found
    is_common = any(map(evidence.is_common, person.names))
    for other, reason in found:
        if not clues(person).isdisjoint(clues(other)):
            yield Doubt(other.id, f"{reason}, and a shared co-author", 3, person.id)
        elif len(found) <= MOST_CANDIDATES and not (is_common and reason in FAINT):
            yield Doubt(other.id, reason, (1 if is_common else 2) / len(found), person.id)
