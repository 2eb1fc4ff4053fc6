"""Expert search over records, with no database."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

from corpus.batches import in_batches
from corpus.errors import InputError
from corpus.people.names.mentions import mentions_in
from corpus.people.names.register import FileAuthors
from corpus.readers.record import Record
from groups.search.index import PaperIndex
from groups.search.ranking import Authors
from groups.search.segment import SEGMENT_SIZE, Encodes, Segment, encode_paper


@dataclass(frozen=True)
class Library:
    index: PaperIndex
    authors: Authors
    people: FileAuthors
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
                mentions += mentions_in(number, record.authors)
                papers.append((record.id, record.title))
            progress(len(papers))
        if not mentions:
            raise InputError("None of the documents names an author.")
        index, people = PaperIndex(segments), FileAuthors(mentions)
        pairs = [(each.id, paper) for each in people.people for paper in each.papers]
        names = list(map(people.label, people.people))
        return cls(index, Authors.of(pairs, index), people, names, papers)
