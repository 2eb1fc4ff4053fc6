"""Which mentions are one person.

Surer evidence is used first, and nothing joins what a different id keeps apart: people's decisions,
then ORCIDs, a source's author ids, full spellings, and last initials, which take a shared co-author
or a rare family name. The site and the commands all go by this.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from typing import TypeVar

from corpus.identity.mentions import Mention, NameEvidence, widespread_families
from corpus.names import Name, abbreviates, fullness, natural_order, parse_name, without_address

T = TypeVar("T")
# Hardly anyone writes with more circles of co-authors than this, and none that ties two together.
MOST_CIRCLES = 30


@dataclass(eq=False, slots=True)
class Identity:
    mentions: list[Mention]
    ids: dict[str, Hashable]
    papers: set[int]
    names: set[Name]

    @property
    def is_spelt_out(self) -> bool:
        return not all(name.is_initials for name in self.names)

    def differs_from(self, other: "Identity", schemes: Iterable[str]) -> bool:
        """Also when they wrote a paper together."""
        shared = (s for s in schemes if s in self.ids and s in other.ids)
        differ = any(self.ids[scheme] != other.ids[scheme] for scheme in shared)
        return differ or not self.papers.isdisjoint(other.papers)


def grouped(items: Iterable[T], keys: Callable[[T], Iterable[Hashable]]) -> list[list[T]]:
    groups = defaultdict(list)
    for item in items:
        for key in keys(item):
            groups[key].append(item)
    return [group for group in groups.values() if len(group) > 1]


def best_spelling(mentions: Iterable[Mention], as_written: bool = False) -> str:
    """The fullest. Scripts join on a name `as_written`, so there the most used comes first."""
    shown = without_address if as_written else natural_order
    uses = Counter(shown(mention.author.name) for mention in mentions)

    def merit(text: str) -> tuple:
        if as_written:
            return not parse_name(text).is_initials, uses[text], not text.isupper(), len(text), text
        return fullness(text), uses[text], len(text), text

    return max(uses, key=merit)


class Resolver:
    def __init__(self, mentions: Sequence[Mention], others: Iterable[Name] = ()) -> None:
        self.mentions, self.evidence = mentions, NameEvidence(mentions, others)
        self.of = {m: Identity([m], m.ids, {m.paper.id}, {m.name}) for m in mentions}

    def identities(self, mentions: Iterable[Mention] | None = None) -> list[Identity]:
        return list(dict.fromkeys(self.of[m] for m in (self.of if mentions is None else mentions)))

    def resolve(self) -> list[Identity]:
        # One ORCID outweighs two Scopus ids, which Scopus often gives to one person.
        surer: list[str] = []
        for scheme in sorted({scheme for identity in self.of.values() for scheme in identity.ids}):
            self._join_by_id(scheme, surer)
            surer.append(scheme)
        spelt_out = [mention for mention in self.mentions if not mention.name.is_initials]
        for namesakes in grouped(spelt_out, lambda mention: [mention.name.key]):
            self._join_spelling(namesakes)
        for block in grouped(self.mentions, lambda mention: [mention.name.block]):
            if any(mention.name.is_initials for mention in block):
                self._join_initials(block)
        return self.identities()

    def _join_spelling(self, namesakes: Sequence[Mention]) -> None:
        """Where ids show several people of one name, the rest go by their co-authors."""
        known = [identity for identity in self.identities(namesakes) if identity.ids]
        schemes = Counter(scheme for identity in known for scheme in identity.ids)
        if max(schemes.values(), default=0) > 1:
            unknown = [mention for mention in namesakes if not self.of[mention].ids]
            self._attach(unknown, known)
            namesakes = [mention for mention in unknown if not self.of[mention].ids]
        for mention in namesakes[1:]:
            self._join(namesakes[0], mention)

    def _join_by_id(self, scheme: str, surer: list[str]) -> None:
        bearers = [mention for mention in self.mentions if scheme in mention.ids]
        for first, *others in grouped(bearers, lambda mention: [mention.ids[scheme]]):
            for other in others:
                self._join(first, other, surer)

    def _join_initials(self, block: Sequence[Mention]) -> None:
        full = [identity for identity in self.identities(block) if identity.is_spelt_out]
        short = [mention for mention in block if mention.name.is_initials]
        torn = self._attach([m for m in short if not self.of[m].is_spelt_out], full)
        short = [mention for mention in short if mention not in torn]
        for sharers in grouped(short, self.evidence.of_coauthors):
            for first, second in pairwise(sharers):
                one, other = self.of[first], self.of[second]
                if not (one.is_spelt_out and other.is_spelt_out) and _may_be(one, other):
                    self._join(first, second)
        for namesakes in grouped(short, lambda mention: [mention.name.key]):
            if self._has_one_bearer(namesakes, block):
                for mention in namesakes[1:]:
                    self._join(namesakes[0], mention)

    def _has_one_bearer(self, namesakes: Sequence[Mention], block: Sequence[Mention]) -> bool:
        """A rare family name with the same initials is one person, if nothing speaks for two."""
        name = namesakes[0].name
        if name.family in widespread_families() or self.evidence.is_ambiguous(name):
            return False
        if len(self.identities(m for m in namesakes if m.coauthors)) > MOST_CIRCLES:
            return False
        fitting = self.identities(block)
        papers = [paper for each in fitting for paper in each.papers]
        known = [each for each in fitting if each.ids or each.is_spelt_out]
        return len(papers) == len(set(papers)) and not any(
            (one.is_spelt_out and other.is_spelt_out) or not _may_be(one, other)
            for one, other in combinations(known, 2)
        )

    def _attach(self, mentions: Sequence[Mention], people: Sequence[Identity]) -> set[Mention]:
        """Join each to the person with most of its co-authors. Returns those where two tie."""
        sharing = defaultdict(list)
        for person in people if mentions else ():
            for clue in {c for m in person.mentions for c in self.evidence.of_coauthors(m)}:
                sharing[clue].append(person.mentions[0])
        torn = set()
        for mention in mentions:
            clues = set(self.evidence.of_coauthors(mention))
            votes = Counter(person for clue in clues for person in sharing.get(clue, ()))
            fitting = [p for p, _ in votes.most_common() if _may_be(self.of[p], self.of[mention])]
            if len(fitting) > 1 and votes[fitting[0]] == votes[fitting[1]]:
                torn.add(mention)
            elif fitting:
                self._join(fitting[0], mention)
        return torn

    def _join(self, first: Mention, second: Mention, schemes: Iterable[str] | None = None) -> None:
        small, large = sorted((self.of[first], self.of[second]), key=lambda i: len(i.mentions))
        if small is large or small.differs_from(large, small.ids if schemes is None else schemes):
            return
        large.mentions += small.mentions
        large.ids = small.ids | large.ids
        large.papers |= small.papers
        large.names |= small.names
        self.of.update(dict.fromkeys(small.mentions, large))


def _may_be(one: Identity, other: Identity) -> bool:
    pairs = [(a, b) for a, b in product(one.names, other.names) if a.block == b.block]
    return all(abbreviates(a, b) for a, b in pairs) and not one.differs_from(other, one.ids)
