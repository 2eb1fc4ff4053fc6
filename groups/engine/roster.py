"""Groups from records and a `group,member` table, with no database."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from corpus.people.names.spelling import spelling_key
from corpus.readers.record import Record
from extraction.engine.analysis import Analysis, analyse
from groups.engine.group_table import Membership
from groups.engine.member import Id, Member
from groups.engine.statistics import Statistics
from groups.engine.summary import Summary, summarise


@dataclass(frozen=True)
class Roster:
    statistics: Statistics
    groups: dict[str, list[Member]]
    unknown: list[Membership]
    ambiguous: list[Membership]
    """Those whose id several different documents have. The first of these is used."""

    @classmethod
    def of(
        cls,
        records: Iterable[Record],
        memberships: Sequence[Membership],
        by: str = "document",
        on_analysis: Callable[[Analysis, Summary], object] | None = None,
    ) -> "Roster":
        """Every record counts in the statistics; only those of members are kept."""
        identify = spelling_key if by == "author" else str
        documents: dict[str, dict[Id, Summary]] = {identify(row.member): {} for row in memberships}
        versions: dict[str, set[int]] = defaultdict(set)

        def summaries() -> Iterator[Summary]:
            for name, record in named(records, versions):
                authors = [author.name for author in record.authors]
                analysis = analyse(record)
                summary = summarise(analysis, authors)
                for owner in map(identify, authors if by == "author" else [name]):
                    if owner in documents:
                        documents[owner][name] = summary
                if on_analysis:
                    on_analysis(analysis, summary)
                yield summary

        statistics = Statistics.of(summaries())
        members = {
            row.member: Member(row.member, documents[identify(row.member)]) for row in memberships
        }
        groups: dict[str, dict[str, Member]] = defaultdict(dict)
        for row in memberships:
            # One person under two spellings would be their own peer.
            groups[row.group].setdefault(identify(row.member), members[row.member])
        return cls(
            statistics,
            {name: [m for m in found.values() if m.documents] for name, found in groups.items()},
            [row for row in memberships if not members[row.member].documents],
            [row for row in memberships if by != "author" and len(versions[row.member]) > 1],
        )


def named(records: Iterable[Record], versions: dict[str, set[int]]) -> Iterator[tuple[str, Record]]:
    """Each document once, under a name of its own: ids from different files may coincide."""
    for record in records:
        texts = versions[record.id]
        if (text := hash(record.text)) not in texts:
            texts.add(text)
            yield record.id if len(texts) == 1 else f"{record.id} ({len(texts)})", record
