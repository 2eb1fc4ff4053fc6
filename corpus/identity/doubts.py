"""What the rules leave to a manager: one person under two spellings, or two of one name."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, combinations

from corpus.identity.mentions import Mention, NameEvidence, words_of
from corpus.identity.resolver import grouped
from corpus.names import REORDERED, SAME_INITIALS, SHORTENED, Name, likeness, variant_blocks

# "Y. Wang" fits so many that offering each would bury the good suggestions.
MOST_CANDIDATES = 3
MOST_SPELLINGS_WEIGHED = 20
# With a common family name, these take a shared co-author: Xiao Li is not Xiaonan Li, or Li Xiao.
FAINT = (SAME_INITIALS, REORDERED, SHORTENED)

ReadTexts = Callable[[list[int]], Iterable[tuple[int, str]]]
SMALLEST_CIRCLE = 2
PAPERS_SAMPLED = 2000
# Cosines by TF-IDF. An unusual name is doubted only when the papers are of different fields.
MOST_OVERLAP = 0.045
MOST_OVERLAP_IF_COMMON = 0.065
REASON = "no co-author and hardly a subject in common with the other papers"


@dataclass(frozen=True, eq=False)
class Candidate:
    """A person, as far as names and papers show them."""

    id: int
    names: frozenset[Name]
    mentions: Sequence[Mention]
    ids: Mapping[str, Hashable]

    @cached_property
    def papers(self) -> set[int]:
        return {mention.paper.id for mention in self.mentions}

    @cached_property
    def rank(self) -> tuple[bool, int, int]:
        """Variants are merged into the person who ranks highest."""
        return not all(name.is_initials for name in self.names), len(self.mentions), -self.id

    def is_apart_from(self, other: "Candidate") -> bool:
        return not self.papers.isdisjoint(other.papers) or any(
            other.ids.get(scheme, value) != value for scheme, value in self.ids.items()
        )


@dataclass(frozen=True)
class Doubt:
    person: int
    reason: str
    strength: float
    other: int | None = None
    papers: Sequence[int] = ()


def likely_variants(people: Sequence[Candidate], evidence: NameEvidence) -> Iterator[Doubt]:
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
    evidence: NameEvidence,
    clues: Callable[[Candidate], set[Hashable]],
) -> Iterator[Doubt]:
    found = [pair for pair in found if pair[0].rank[0]] or found
    is_common = any(map(evidence.is_common, person.names))
    for other, reason in found:
        if not clues(person).isdisjoint(clues(other)):
            yield Doubt(other.id, f"{reason}, and a shared co-author", 3, person.id)
        elif len(found) <= MOST_CANDIDATES and not (is_common and reason in FAINT):
            yield Doubt(other.id, reason, (1 if is_common else 2) / len(found), person.id)


class Subjects:
    """The words of papers, weighted by how rare they are in a sample of the collection."""

    def __init__(self, paper_ids: list[int], read: ReadTexts) -> None:
        self.read = read
        sample = self.words_of(paper_ids[:: math.ceil(len(paper_ids) / PAPERS_SAMPLED) or 1])
        papers_with = Counter(chain.from_iterable(sample.values()))
        self.rarest = math.log(len(sample) or 1)
        self.rarity = {word: self.rarest - math.log(n) for word, n in papers_with.items()}

    def words_of(self, paper_ids: list[int]) -> dict[int, set[str]]:
        return {pk: set(words_of(text)) for pk, text in self.read(paper_ids[:PAPERS_SAMPLED])}

    def overlap(self, words: Mapping[int, set[str]], some: Container[int]) -> float:
        """The cosine of some of these papers with the rest."""
        a = self._weights(own for pk, own in words.items() if pk in some)
        b = self._weights(own for pk, own in words.items() if pk not in some)
        lengths = math.hypot(*a.values()) * math.hypot(*b.values())
        return sum(a[word] * b[word] for word in a.keys() & b.keys()) / lengths if lengths else 1

    def _weights(self, papers: Iterable[set[str]]) -> dict[str, float]:
        counts = Counter(chain.from_iterable(papers))
        return {word: n * self.rarity.get(word, self.rarest) for word, n in counts.items()}


def likely_namesakes(
    people: Sequence[Candidate], evidence: NameEvidence, read: ReadTexts, paper_ids: Iterable[int]
) -> Iterator[Doubt]:
    """`read` gives the titles and abstracts of papers, which only a few people's cases need."""
    cases = [(person, apart) for person in people if (apart := _side_circles(person))]
    subjects = Subjects(sorted(paper_ids) if cases else [], read)
    for person, apart in cases:
        is_common = any(map(evidence.is_common, person.names))
        most = MOST_OVERLAP_IF_COMMON if is_common else MOST_OVERLAP
        words = subjects.words_of(sorted(person.papers))
        for papers in apart:
            if (overlap := subjects.overlap(words, papers)) < most:
                yield Doubt(person.id, REASON, most - overlap, papers=sorted(papers))


def _side_circles(person: Candidate) -> list[set[int]]:
    """The papers of each circle that neither a co-author nor an id ties to the largest."""
    if len(person.mentions) < 2 * SMALLEST_CIRCLE:
        return []
    main, *others = circles(person.mentions)
    vouched = {id_ for mention in main for id_ in mention.sure_ids.items()}
    return [
        {mention.paper.id for mention in circle}
        for circle in others
        if len(circle) >= SMALLEST_CIRCLE and not any(vouched & m.sure_ids.items() for m in circle)
    ]


def circles(mentions: Sequence[Mention]) -> list[list[Mention]]:
    """The papers that chains of co-authors connect, the largest set first."""
    circle_of = {mention: [mention] for mention in mentions}
    for first, *others in grouped(mentions, lambda m: [name.key for name in m.coauthors]):
        for other in others:
            small, large = sorted((circle_of[first], circle_of[other]), key=len)
            if small is not large:
                large += small
                circle_of.update(dict.fromkeys(small, large))
    return sorted({id(c): c for c in circle_of.values()}.values(), key=len, reverse=True)
