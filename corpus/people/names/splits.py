"""People who are likely to be two of one name."""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from corpus.people.names.doubts import Candidate, Doubt
from corpus.people.names.identity import grouped
from corpus.people.names.mentions import Evidence, Mention, words_of

ReadTexts = Callable[[list[int]], Iterable[tuple[int, str]]]
SMALLEST_CIRCLE = 2
PAPERS_SAMPLED = 2000
# Cosines by TF-IDF. An unusual name is doubted only when the papers are of different fields.
MOST_OVERLAP = 0.045
MOST_OVERLAP_IF_COMMON = 0.065
REASON = "no co-author and hardly a subject in common with the other papers"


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
    people: Sequence[Candidate], evidence: Evidence, read: ReadTexts
) -> Iterator[Doubt]:
    """`read` gives the titles and abstracts of papers, which only a few people's cases need."""
    cases = [(person, apart) for person in people if (apart := _side_circles(person))]
    subjects = Subjects(sorted(paper.id for paper in evidence.papers) if cases else [], read)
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
