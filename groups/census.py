"""Counting the collection, everyone and each group, in proportion to what has changed.

A full count stores its census: which summaries each member had. Until too many members differ from
that, the counts are only amended, by taking those members out as they were and putting them in as
they are. The result equals a full count.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter

import numpy as np

from common.batches import in_batches
from common.caches import Cache
from common.packing import pack, unpack
from corpus.models import Collection
from groups.knowledge import (
    STATISTICS,
    StoredCounts,
    artefacts_of,
    loaded,
    save_artefact,
    with_amendments,
)
from groups.members import MEMBERS_A_QUERY, Scope, own_papers, summaries_with_text
from groups.models import FormerSummary, Group, Kind
from groups.peer_sets import index_name, members_recipe, peers_name
from groups.peers.counts import CollectionStatistics, PeerIndex, Peers
from groups.peers.member import Member
from groups.peers.summary import SUMMARY_VERSION, Summary
from groups.peers.tally import Tally

# Each amendment goes over all the members that have changed since the full count. These limits keep
# that quick, and bound the lag of what waits for a full count.
AMENDED_SHARE = 0.02
MOST_AMENDED = 1000
UNPRUNED_TRAITS = "unpruned traits"

_censuses = Cache[np.ndarray](4)
_unpruned_uses = Cache[Peers](1)
_unpruned_traits = Cache[Tally](1)


class SummaryGone(Exception):
    """A document was deleted without its summary being kept."""


def keep_summaries(collection: Collection, document_ids: Iterable[int]) -> None:
    """Call it before they are replaced or deleted."""
    rows = summaries_with_text().filter(pk__in=document_ids).values_list("pk", "mark", "data")
    FormerSummary.objects.bulk_create(
        FormerSummary(collection=collection, document_number=pk, mark=mark, data=data)
        for pk, mark, data in rows
    )


@dataclass(frozen=True, eq=False)
class Census:
    scope: Scope
    rows: np.ndarray
    """A member, one of its documents and the mark of that one's summary, in order of member."""

    @classmethod
    def taken(cls, scope: Scope, group: Group | None = None) -> "Census":
        found: Iterable[tuple[int, int, int]]
        if scope.of_people:
            papers = own_papers(scope.ids(group)).filter(
                document__summary__version=SUMMARY_VERSION, document__summary__has_text=True
            )
            found = papers.order_by().values_list("person", "document", "document__summary__mark")
        else:
            summaries = summaries_with_text().filter(pk__in=scope.ids(group))
            found = ((pk, pk, mark) for pk, mark in summaries.values_list("pk", "mark"))
        rows = np.fromiter(chain.from_iterable(found), np.int64).reshape(-1, 3)
        return cls(scope, rows[rows[:, 0].argsort(kind="stable")])

    @cached_property
    def marks(self) -> dict[int, int]:
        """As `marks_of` gives them."""
        ids, starts = np.unique(self.rows[:, 0], return_index=True)
        totals = np.add.reduceat(self.rows[:, 2], starts)
        return dict(zip(ids.tolist(), totals.tolist(), strict=True))

    @cached_property
    def recipe(self) -> str:
        return members_recipe(self.scope, self.marks)

    def unlike(self, other: "Census") -> "Census":
        """Of the members that the other lacks, or has with other summaries."""
        ids = [pk for pk, mark in self.marks.items() if other.marks.get(pk) != mark]
        return replace(self, rows=self.rows[np.isin(self.rows[:, 0], ids)])

    def members(self) -> Iterator[Member]:
        """As they were when the census was taken, whatever has been edited since."""
        by_member = groupby(self.rows.tolist(), itemgetter(0))
        papers = ((pk, [(each, mark) for _, each, mark in rows]) for pk, rows in by_member)
        for batch in in_batches(papers, MEMBERS_A_QUERY):
            found = self._summaries({paper for _, own in batch for paper in own})
            yield from (Member(pk, {paper[0]: found[paper] for paper in own}) for pk, own in batch)

    def _summaries(self, wanted: set[tuple[int, int]]) -> dict[tuple[int, int], Summary]:
        former = FormerSummary.objects.filter(collection=self.scope.collection)
        found: dict[tuple[int, int], Summary] = {}
        for rows, field in ((summaries_with_text(), "pk"), (former, "document_number")):
            for some in in_batches(sorted(wanted - found.keys()), 10 * MEMBERS_A_QUERY):
                stored = rows.filter(**{f"{field}__in": [pk for pk, _ in some]})
                for pk, mark, data in stored.values_list(field, "mark", "data"):
                    if (pk, mark) in wanted:
                        found[pk, mark] = Summary.from_bytes(data)
        if len(found) < len(wanted):
            raise SummaryGone
        return found


def census_name(kind: str) -> str:
    return f"{kind} census"


def change_since(stored: StoredCounts, now: Census) -> tuple[list[Member], list[Member]] | None:
    """Those who differ from a stored census, as they were and as they are; None if too many do."""
    then = replace(now, rows=loaded(stored.base, lambda data: unpack(data)[1][0], _censuses))
    gone, come = then.unlike(now), now.unlike(then)
    if len(gone.marks | come.marks) > min(MOST_AMENDED, AMENDED_SHARE * len(now.marks)):
        return None
    try:
        return list(gone.members()), list(come.members())
    except SummaryGone:
        return None


def made_together(stored: Mapping[str, StoredCounts], *names: str) -> bool:
    """A count that broke off has left some of its artefacts from the count before."""
    return set(names) <= stored.keys() and len({stored[name].base.recipe for name in names}) == 1


def summaries_in(members: Iterable[Member]) -> Iterator[Summary]:
    return (summary for member in members for summary in member.documents.values())


def count_statistics(collection: Collection) -> None:
    # All other counts are made again after this one, so none needs a former summary any more.
    FormerSummary.objects.filter(collection=collection).delete()
    now = Census.taken(Scope(collection, Kind.DOCUMENT))
    whole = CollectionStatistics.unpruned(summaries_in(now.members()))
    save_artefact(collection, UNPRUNED_TRAITS, pack(None, whole.traits.merged()), now.recipe)
    save_artefact(collection, STATISTICS, whole.pruned().to_bytes(), now.recipe)


def amend_statistics(collection: Collection) -> bool:
    """False if they must be counted in full."""
    now = Census.taken(Scope(collection, Kind.DOCUMENT))
    stored = now.scope.knowledge.counts
    documents, census = peers_name(Kind.DOCUMENT), census_name(Kind.DOCUMENT)
    if not made_together(stored, STATISTICS, UNPRUNED_TRAITS, documents, census):
        return False
    if stored[STATISTICS].recipe == now.recipe:
        return True
    if not (change := change_since(stored[census], now)):
        return False
    # The documents' counts as each other's peers are the statistics' uses, unpruned.
    peers = loaded(stored[documents].base, Peers.from_bytes, _unpruned_uses)
    traits = loaded(
        stored[UNPRUNED_TRAITS].base, lambda data: Tally(*unpack(data)[1]), _unpruned_traits
    )
    whole = CollectionStatistics(len(peers), 0, peers.uses, traits)
    stored[STATISTICS].amend(*whole.amendment(*map(summaries_in, change)), now.recipe)
    return True


def has_full_count(scope: Scope, stored: Mapping[str, StoredCounts]) -> bool:
    """One made since that of the statistics, which weigh its index."""
    names = [name(scope.kind) for name in (index_name, peers_name, census_name)]
    since = scope.knowledge.stored_statistics.base.pk
    return made_together(stored, *names) and all(stored[name].base.pk > since for name in names)


def is_counted(scope: Scope, stored: Mapping[str, StoredCounts], recipe: str) -> bool:
    names = index_name(scope.kind), peers_name(scope.kind)
    return has_full_count(scope, stored) and all(stored[name].recipe == recipe for name in names)


def count_members(scope: Scope, group: Group | None = None) -> None:
    now = Census.taken(scope, group)

    def save(name: str, data: bytes) -> None:
        save_artefact(scope.collection, name, data, now.recipe, group)

    save(index_name(scope.kind), PeerIndex.of(now.members(), scope.knowledge.statistics).to_bytes())
    save(peers_name(scope.kind), Peers.of(now.members()).to_bytes())
    save(census_name(scope.kind), pack(None, [now.rows]))


def amend_members(scope: Scope, group: Group | None = None) -> bool:
    """False if they must be counted in full."""
    stored = with_amendments(artefacts_of(scope.collection, group))
    if not has_full_count(scope, stored):
        return False
    now = Census.taken(scope, group)
    if is_counted(scope, stored, now.recipe):
        return True
    if not (change := change_since(stored[census_name(scope.kind)], now)):
        return False
    (gone, come), statistics = change, scope.knowledge.statistics
    indexes = PeerIndex.of(gone, statistics), PeerIndex.of(come, statistics)
    stored[index_name(scope.kind)].amend(*indexes, now.recipe)
    stored[peers_name(scope.kind)].amend(Peers.of(gone), Peers.of(come), now.recipe)
    return True
