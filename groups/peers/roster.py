"""The `group,member` table, and the groups that it makes of records, with no database."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from common.errors import InputError
from corpus.identity.mentions import Mention, mentions_in
from corpus.identity.register import FileAuthors
from corpus.readers.record import Record
from corpus.readers.source import Source
from corpus.readers.tables import read_columns
from extraction.ranker.analysis import Analysis, analyse
from groups.peers.counts import CollectionStatistics
from groups.peers.member import Id, Member
from groups.peers.summary import Summary, summarise

COLUMNS = {
    "group": ["groups", "group name", "programme", "program", "department", "team"],
    "member": ["members", "member id", "id", "author", "person", "document", "course", "name"],
}


class GroupTableRow(NamedTuple):
    group: str
    member: str
    line: int


def read_group_table(file: Source | Path | str) -> list[GroupTableRow]:
    source = Source.of(file)
    lines: dict[tuple[str, str], int] = {}
    for line, cells in read_columns(source, COLUMNS, required=COLUMNS):
        for column in COLUMNS:
            if not cells[column]:
                raise InputError(f"{source.name}: line {line} names no {column}")
        lines.setdefault((cells["group"], cells["member"]), line)
    if not lines:
        raise InputError(f"{source.name}: the table has no rows")
    return [GroupTableRow(*names, line) for names, line in lines.items()]


Papers = dict[Id, Summary]


@dataclass(frozen=True)
class Roster:
    statistics: CollectionStatistics
    groups: dict[str, list[Member]]
    unknown: list[GroupTableRow]
    ambiguous: list[GroupTableRow]
    """Those whose id several different documents have. The first of these is used."""
    namesakes: dict[GroupTableRow, list[str]]
    """Those whose name several people have, with a name for each. None of these is used."""

    @classmethod
    def of(
        cls,
        records: Iterable[Record],
        memberships: Sequence[GroupTableRow],
        by: str = "document",
        on_analysis: Callable[[Analysis, Summary], object] | None = None,
    ) -> "Roster":
        """Every record counts in the statistics; only those of members are kept."""
        versions: dict[str, set[int]] = defaultdict(set)
        wanted = {row.member for row in memberships}
        with TemporaryFile() as spool:
            shelf = AuthorShelf(spool) if by == "author" else DocumentShelf(wanted)

            def summaries() -> Iterator[Summary]:
                for name, record in named(records, versions):
                    analysis = analyse(record)
                    summary = summarise(analysis, [author.name for author in record.authors])
                    shelf.add(name, record, summary)
                    if on_analysis:
                        on_analysis(analysis, summary)
                    yield summary

            statistics = CollectionStatistics.of(summaries())
            found = {text: shelf.called(text) for text in wanted}
        members = {
            text: {name: Member(text, papers) for name, papers in meant.items()}
            for text, meant in found.items()
        }
        groups: dict[str, dict[str, Member]] = {row.group: {} for row in memberships}
        for row in memberships:
            if len(members[row.member]) == 1:
                # One person under two spellings would be their own peer.
                groups[row.group].setdefault(*next(iter(members[row.member].items())))
        return cls(
            statistics,
            {name: list(own.values()) for name, own in groups.items()},
            [row for row in memberships if not found[row.member]],
            [row for row in memberships if by != "author" and len(versions[row.member]) > 1],
            {row: list(found[row.member]) for row in memberships if len(found[row.member]) > 1},
        )


class DocumentShelf:
    def __init__(self, wanted: set[str]) -> None:
        self.wanted = wanted
        self.summaries: Papers = {}

    def add(self, name: str, record: Record, summary: Summary) -> None:
        if name in self.wanted:
            self.summaries[name] = summary

    def called(self, text: str) -> dict[str, Papers]:
        return {text: {text: self.summaries[text]}} if text in self.summaries else {}


class AuthorShelf:
    """The last paper may show who wrote the first, so all summaries wait in a file."""

    def __init__(self, spool: IO[bytes]) -> None:
        self.spool = spool
        self.mentions: list[Mention] = []
        self.places: list[tuple[str, int, int]] = []
        self.loaded: Papers = {}

    def add(self, name: str, record: Record, summary: Summary) -> None:
        self.mentions += mentions_in(len(self.places), record.authors)
        self.places.append((name, self.spool.tell(), self.spool.write(summary.to_bytes())))

    @cached_property
    def authors(self) -> FileAuthors:
        return FileAuthors(self.mentions)

    def called(self, text: str) -> dict[str, Papers]:
        return {
            self.authors.marked_name(each): dict(map(self._paper, sorted(each.papers)))
            for each in self.authors.called(text)
        }

    def _paper(self, number: int) -> tuple[Id, Summary]:
        name, start, size = self.places[number]
        if name not in self.loaded:
            self.spool.seek(start)
            self.loaded[name] = Summary.from_bytes(self.spool.read(size))
        return name, self.loaded[name]


def named(records: Iterable[Record], versions: dict[str, set[int]]) -> Iterator[tuple[str, Record]]:
    """Each document once, under a name of its own: ids from different files may coincide."""
    for record in records:
        texts = versions[record.id]
        if (text := hash(record.text)) not in texts:
            texts.add(text)
            yield record.id if len(texts) == 1 else f"{record.id} ({len(texts)})", record
