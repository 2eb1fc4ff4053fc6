"""The peers that a reader can choose: everyone, a group, the nearest, or any that they pick."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from common.caches import Cache
from common.errors import InputError
from extraction.recipes import recipe_of
from groups.corrections import corrections_in, reworded
from groups.knowledge import NotReady, StoredCounts, artefacts_of, with_amendments
from groups.members import Scope, as_id, load_members, marks_of, stream_members
from groups.models import Group
from groups.peers.counts import Neighbour, PeerIndex, Peers

# Up to this many members are counted while the reader waits. More are counted by a job.
MOST_LIVE = 200
NEAREST_PEERS = 20

_peers = Cache[Peers](32)
_indexes = Cache[PeerIndex](16)


def peers_name(kind: str) -> str:
    return f"{kind} peers"


def index_name(kind: str) -> str:
    return f"{kind} index"


def members_recipe(scope: Scope, marks: Mapping[int, int]) -> str:
    return recipe_of(scope.kind, sorted(marks.items()))


@dataclass(frozen=True, eq=False)
class PeerSet:
    scope: Scope
    choice: str
    label: str
    recipe: str
    """A hash of who the peers are and what they wrote."""
    group: Group | None = None
    stored: Mapping[str, StoredCounts] = field(default_factory=dict)
    ids: list[int] | None = None
    """Given for a set that is small enough to count here, if that has not been done already."""

    @property
    def slot(self) -> Hashable:
        """All picked sets share one, since they are large and few are asked for twice."""
        return self.scope.public, self.group.pk if self.group else self.label

    @property
    def base_recipe(self) -> str:
        """The `recipe` of when they were last counted in full."""
        counts = self.stored.get(peers_name(self.scope.kind))
        return counts.base.recipe if counts else self.recipe

    @property
    def counts_recipe(self) -> str:
        """A hash of the peers and of the collection, as amended."""
        return recipe_of(self.recipe, self.scope.knowledge.stored_statistics.recipe)

    @cached_property
    def peers(self) -> Peers:
        if not self.scope.knowledge.is_ready:
            raise NotReady
        if counts := self.stored.get(peers_name(self.scope.kind)):
            return counts.load(Peers, _peers)
        if (ids := self.ids) is None:
            raise NotReady
        return _peers.get(self.slot, lambda: Peers.of(stream_members(self.scope, ids)), self.recipe)

    @cached_property
    def index(self) -> PeerIndex:
        if counts := self.stored.get(index_name(self.scope.kind)):
            return counts.load(PeerIndex, _indexes)
        if (ids := self.ids) is None:
            raise NotReady
        knowledge = self.scope.knowledge
        return _indexes.get(
            self.slot,
            lambda: PeerIndex.of(stream_members(self.scope, ids), knowledge.statistics),
            self.counts_recipe,
        )


def peer_set(scope: Scope, choice: str, member_id: int | None = None) -> PeerSet:
    """`choice` is "everyone", "nearest", "group:12" or "picked:3,5,8"."""
    way, _, detail = choice.partition(":")
    if way in ("", "everyone"):
        return everyone(scope)
    if way == "group":
        return group_peers(scope, scope.group(detail))
    if way == "picked":
        return picked(scope, map(as_id, detail.split(",")))
    if way == "nearest" and member_id is not None:
        ids = [int(found.id) for found in nearest_members(scope, member_id, NEAREST_PEERS)]
        return counted_here(scope, "nearest", "Nearest peers", ids)
    raise InputError("Choose the peers: everyone, nearest, group:ID or picked:ID,ID.")


def everyone(scope: Scope) -> PeerSet:
    stored = scope.knowledge.counts
    if not (counts := stored.get(peers_name(scope.kind))):
        raise NotReady
    return PeerSet(scope, "everyone", "Everyone else", counts.recipe, stored=stored)


def picked(scope: Scope, ids: Iterable[int]) -> PeerSet:
    if len(ids := set(ids)) > MOST_LIVE:
        raise InputError(f"Pick at most {MOST_LIVE} peers, or make a group of them.")
    visible = list(scope.ids().filter(pk__in=ids))
    return counted_here(scope, f"picked:{','.join(map(str, visible))}", "Picked peers", visible)


def counted_here(scope: Scope, choice: str, label: str, ids: list[int]) -> PeerSet:
    return PeerSet(scope, choice, label, members_recipe(scope, marks_of(scope, ids)), ids=ids)


def group_peers(scope: Scope, group: Group) -> PeerSet:
    """A small group as it stands now and as this reader sees it; a large one as last counted."""
    stored = with_amendments(artefacts_of(scope.collection, group))
    choice, ids = f"group:{group.pk}", sorted(scope.ids(group).order_by()[: MOST_LIVE + 1])
    if len(ids) <= MOST_LIVE:
        recipe = members_recipe(scope, marks_of(scope, ids))
        current = {name: counts for name, counts in stored.items() if counts.recipe == recipe}
        return PeerSet(scope, choice, group.name, recipe, group, current, ids)
    if not (counts := stored.get(peers_name(scope.kind))):
        raise NotReady
    return PeerSet(scope, choice, group.name, counts.recipe, group, stored)


def nearest_members(
    scope: Scope, member_id: int, count: int = 10, among: PeerSet | None = None
) -> list[Neighbour]:
    index, statistics = (among or everyone(scope)).index, scope.knowledge.statistics
    member = load_members(scope, [member_id])[member_id]
    if not member.has_text:
        return []
    # Some may have left or opted out since the index was made.
    found = index.nearest(member, statistics, 2 * count + 10)
    visible = set(scope.ids().filter(pk__in=[neighbour.id for neighbour in found]))
    found = [neighbour for neighbour in found if neighbour.id in visible][:count]
    corrections = corrections_in(scope, [member_id, *visible])
    own = corrections.get(member_id)
    return [
        each._replace(shared=reworded(each.shared, own, corrections.get(int(each.id))))
        for each in found
    ]


def sample_ids(peers: PeerSet, most: int) -> list[int]:
    """A group's members: all of them or, if there are more than `most`, an even spread."""
    ids = peers.ids or list(peers.scope.ids(peers.group))
    return ids[:: 1 + len(ids) // (most + 1)]
