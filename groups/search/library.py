"""Expert search over records, with no database."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from corpus.batches import in_batches
from corpus.errors import InputError
from corpus.people.names.identity import Identity, Resolver, best_spelling, grouped
from corpus.people.names.mentions import mentions_in
from corpus.people.names.spelling import parse_name
from corpus.people.names.variants import likeness
from corpus.readers.record import Record
from groups.search.index import PaperIndex
from groups.search.ranking import Authors
from groups.search.segment import SEGMENT_SIZE, Encodes, Segment, encode_paper


@dataclass(frozen=True)
class Library:
    index: PaperIndex
    authors: Authors
    people: list[Identity]
    names: list[str]
    papers: list[tuple[str, str]]
    """Each one's id in its file, and its title."""

    @classmethod
    def of(
        cls, records: Iterable[Record], encoder: Encodes | None, progress: Callable[[int], object]
    ) -> Self:
        papers: list[tuple[str, str]] = []
        segments, mentions = [], []
        for batch in in_batches((record for record in records if record.authors), SEGMENT_SIZE):
            ids = range(len(papers), len(papers) + len(batch))
            encoded = [encode_paper(record, encoder) if encoder else b"" for record in batch]
            segments.append(Segment.of(ids, batch, encoded, ""))
            for number, record in zip(ids, batch, strict=True):
                mentions += mentions_in(number, record.title, record.authors)
                papers.append((record.id, record.title))
            progress(len(papers))
        if not mentions:
            raise InputError("None of the documents names an author.")
        index, people = PaperIndex(segments), _people(Resolver(mentions))
        pairs = [(number, paper) for number, each in enumerate(people) for paper in each.papers]
        return cls(index, Authors.of(pairs, index), people, _labels(people), papers)

    def circle_of(self, typed: str) -> list[int]:
        """Whoever may bear this name, and all who wrote with them."""
        name = parse_name(typed)
        named = [each for each in self.people if any(likeness(name, own) for own in each.names)]
        if not named:
            raise InputError(f"No author is called “{typed}”.")
        papers = set().union(*(each.papers for each in named))
        return [n for n, each in enumerate(self.people) if not papers.isdisjoint(each.papers)]


def _people(resolver: Resolver) -> list[Identity]:
    """Output names a person only by spelling, so here equal initials are one member too."""
    resolver.resolve()
    initials = [m for m in resolver.mentions if not resolver.of[m].is_spelt_out]
    for namesakes in grouped(initials, lambda mention: [mention.name.key]):
        resolver.join_spelling(namesakes)
    return resolver.identities()


def _labels(people: Sequence[Identity]) -> list[str]:
    """Namesakes are told apart by the id that keeps them apart, or else by a number."""
    names = [best_spelling(person.mentions, as_written=True) for person in people]
    for numbers in grouped(range(len(people)), lambda number: [names[number]]):
        numbers.sort(key=lambda number: -len(people[number].papers))
        for place, number in enumerate(numbers, 1):
            mark = next(iter(people[number].ids.values()), place)
            names[number] += f" ({mark})" if mark != 1 else ""
    return names
