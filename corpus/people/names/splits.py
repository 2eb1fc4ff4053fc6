"""People who are likely to be two of one name."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from corpus.people.names.doubts import Candidate, Doubt
from corpus.people.names.identity import grouped
from corpus.people.names.mentions import Evidence, Mention, words_of

ReadTexts = Callable[[list[int]], Iterable[str]]
SMALLEST_CIRCLE = 2
PAPERS_SAMPLED = 2000
# Cosines by TF-IDF. An unusual name is doubted only when the papers are of different fields.
MOST_OVERLAP = 0.045
MOST_OVERLAP_IF_COMMON = 0.065
REASON = "no co-author and hardly a subject in common with the other papers"


class Subjects:
    def __init__(self, paper_ids: list[int], read: ReadTexts) -> None:
        sample = paper_ids[:: math.ceil(len(paper_ids) / PAPERS_SAMPLED) or 1]
        self.read, self.sampled = read, len(sample)
        self.papers_with = self._counts(sample)

    def overlap(self, one: Sequence[Mention], other: Sequence[Mention]) -> float:
        a, b = self._weights(one), self._weights(other)
        lengths = math.hypot(*a.values()) * math.hypot(*b.values())
        return sum(a[word] * b[word] for word in a.keys() & b.keys()) / lengths if lengths else 1

    def _counts(self, paper_ids: list[int]) -> Counter[str]:
        return Counter(word for text in self.read(paper_ids) for word in set(words_of(text)))

    def _weights(self, mentions: Sequence[Mention]) -> dict[str, float]:
        counts = self._counts([mention.paper.id for mention in mentions][:PAPERS_SAMPLED])
        return {
            word: count * math.log(self.sampled / (self.papers_with[word] or 1))
            for word, count in counts.items()
        }


def likely_namesakes(
    people: Sequence[Candidate], evidence: Evidence, read: ReadTexts
) -> Iterator[Doubt]:
    """`read` gives the titles and abstracts of papers, which only a few people's cases need."""
    subjects = Subjects(sorted(paper.id for paper in evidence.papers), read)
    for person in people:
        if len(person.mentions) < 2 * SMALLEST_CIRCLE:
            continue
        main, *others = circles(person.mentions)
        vouched = {id_ for mention in main for id_ in mention.sure_ids.items()}
        for circle in others:
            if len(circle) < SMALLEST_CIRCLE or any(vouched & m.sure_ids.items() for m in circle):
                continue
            most = MOST_OVERLAP_IF_COMMON if evidence.is_common(circle[0].name) else MOST_OVERLAP
            overlap = subjects.overlap(circle, [m for m in person.mentions if m not in circle])
            if overlap < most:
                papers = sorted(mention.paper.id for mention in circle)
                yield Doubt(person.id, REASON, most - overlap, papers=papers)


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
