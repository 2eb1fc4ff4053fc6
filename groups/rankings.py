"""A member's phrases among any peers. Every page and API call ranks through here.

Pages that list many members read stored rankings. What is out of date is ranked afresh. Only the
longest lists may lag: there a line outlives a small change to other members, until the next
full count.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from corpus.models import Job
from corpus.pipeline import at_work, pending
from extraction.recipes import recipe_of
from groups.corrections import corrected, corrections_in, settings_for
from groups.hierarchies import ask_for_hierarchy, not_learned
from groups.knowledge import HIERARCHY, PEERS, NotReady
from groups.members import Scope, load_members, marks_of
from groups.methods.table import DEFAULT_METHOD, METHODS, GroupMethod, GroupSettings
from groups.models import Group, StoredRanking
from groups.peer_sets import PeerSet, everyone, group_peers
from groups.peers.member import Member
from groups.phrases.ranking import RankedPhrase, Ranking, rank_group

# Candidates come from bodies too, so the public cannot page through all of them.
MOST_PUBLIC_PHRASES = 25
CHOSEN = ("method", "top", "alpha", "selection", "window", "seed")


def allowed(scope: Scope, settings: GroupSettings) -> GroupSettings:
    if not scope.public:
        return settings
    top = min(settings.top or MOST_PUBLIC_PHRASES, MOST_PUBLIC_PHRASES)
    return replace(settings, top=top, selection="top", window=0, seed=0)


def default_settings(scope: Scope, method: str = "", top: int = 10) -> GroupSettings:
    return GroupSettings(method or default_method(scope), top, scope.knowledge.alpha)


def default_method(scope: Scope) -> str:
    tuned = scope.knowledge.tuning and scope.knowledge.tuning.method
    return tuned if tuned and is_usable(scope, tuned) else DEFAULT_METHOD


def settings_from(scope: Scope, values: Mapping[str, Any]) -> GroupSettings:
    chosen = {name: value for name in CHOSEN if (value := values.get(name)) not in (None, "")}
    settings = allowed(scope, GroupSettings.from_dict(default_settings(scope).to_dict() | chosen))
    if not scope.public and not is_usable(scope, settings.method):
        ask_for_hierarchy(scope.collection)
    return settings


def is_usable(scope: Scope, method: str) -> bool:
    return not METHODS[method].needs or HIERARCHY in scope.knowledge.artefacts


def check_usable(scope: Scope, method: str) -> None:
    if not is_usable(scope, method):
        raise not_learned(scope.collection)


def offered_methods(scope: Scope) -> list[GroupMethod]:
    """The team may also choose one that needs the hierarchy, and so have that learned."""
    return usable_methods(scope) if scope.public else list(METHODS.values())


def usable_methods(scope: Scope) -> list[GroupMethod]:
    return [method for name, method in METHODS.items() if is_usable(scope, name)]


class Lag(NamedTuple):
    """What a page tells its reader of the work that its phrases wait for."""

    is_behind: bool
    """The phrases that it shows are from before a change."""
    job: Job | None


def lag_of(scope: Scope, product: str = PEERS, method: str = DEFAULT_METHOD) -> Lag:
    """Where there are phrases to show, a job that has stopped is left to every page's notice."""
    is_learned = is_usable(scope, method)
    if is_learned and scope.knowledge.is_ready:
        job = at_work(scope.collection, product)
        return Lag(bool(job), None if scope.public else job)
    needed = [product] if is_learned else [product, HIERARCHY]
    return Lag(False, None if scope.public else pending(scope.collection, *needed))


def rank(
    scope: Scope, member_id: int, peers: PeerSet, settings: GroupSettings | None = None
) -> Ranking:
    return rank_all(scope, [member_id], peers, settings)[member_id]


def rank_all(
    scope: Scope, member_ids: Iterable[int], peers: PeerSet, settings: GroupSettings | None = None
) -> dict[int, Ranking]:
    return rank_loaded(load_members(scope, member_ids), peers, settings)


def rank_loaded(
    members: Mapping[int, Member], peers: PeerSet, settings: GroupSettings | None = None
) -> dict[int, Ranking]:
    scope = peers.scope
    settings, background = (
        allowed(scope, settings or default_settings(scope)),
        scope.knowledge.background,
    )
    check_usable(scope, settings.method)
    corrections = corrections_in(scope, members)
    rankings = {}
    if plain := [member for pk, member in members.items() if pk not in corrections]:
        rankings = {r.member: r for r in rank_group(plain, background, settings, peers.peers)}
    for pk, own in corrections.items():
        [ranking] = rank_group([members[pk]], background, settings_for(own, settings), peers.peers)
        rankings[pk] = corrected(ranking, own, members[pk], peers.peers, settings.top)
    return {pk: rankings[pk] for pk in members}


STORED_PHRASES = 15
STORED_METHODS = (DEFAULT_METHOD, "hscore")


def stored_settings(scope: Scope, group: Group | None) -> list[GroupSettings]:
    """The methods whose results are kept, as far as they can run."""
    wanted = dict.fromkeys([default_method(scope), *(STORED_METHODS if group else ())])
    return [default_settings(scope, m, STORED_PHRASES) for m in wanted if is_usable(scope, m)]


def ranking_recipe(peers: PeerSet, settings: GroupSettings) -> str:
    return recipe_of(peers.base_recipe, peers.scope.knowledge.recipe(settings))


def rows_of(peers: PeerSet, method: str, member_ids: Iterable[int]) -> QuerySet[StoredRanking]:
    members = {f"{peers.scope.kind}__in": member_ids}
    return StoredRanking.objects.filter(group=peers.group, method=method, **members)


def store_rankings(peers: PeerSet, settings: GroupSettings, member_ids: list[int]) -> None:
    scope, recipe = peers.scope, ranking_recipe(peers, settings)
    # Marks first: if a document changes in between, the row counts as out of date.
    marks = marks_of(scope, member_ids)
    members = with_peers(load_members(scope, marks).values(), peers)
    if not members:
        return
    rankings = rank_group(members, scope.knowledge.background, settings, peers.peers)
    stored = {int(ranking.member): ranking.to_dict() for ranking in rankings}
    shared = {"group": peers.group, "method": settings.method, "recipe": recipe}
    shared["counts_recipe"] = peers.counts_recipe
    with transaction.atomic():
        if peers.group and not Group.objects.select_for_update().filter(pk=peers.group.pk).exists():
            return
        rows_of(peers, settings.method, member_ids).delete()
        StoredRanking.objects.bulk_create(
            StoredRanking(**shared, **{f"{scope.kind}_id": pk}, mark=marks[pk], ranking=stored[pk])
            for pk in scope.ids().filter(pk__in=stored)
        )


def with_peers(members: Iterable[Member], peers: PeerSet) -> list[Member]:
    return [member for member in members if peers.peers.count_without(member)]


def stored_rankings(
    scope: Scope,
    member_ids: Iterable[int],
    group: Group | None = None,
    method: str = "",
    top: int = 10,
) -> dict[int, Ranking]:
    """Members that have no peers yet, or whose method is not trained yet, are left out."""
    try:
        peers = group_peers(scope, group) if group else everyone(scope)
        return rankings_among(peers, list(member_ids), default_settings(scope, method, top))
    except NotReady:
        return {}


def rankings_among(
    peers: PeerSet, ids: list[int], settings: GroupSettings, *, roughly: bool = False
) -> dict[int, Ranking]:
    """`roughly` is for those who read a large group whole, as the public may."""
    scope, found = peers.scope, {}
    if not is_usable(scope, settings.method):
        return {}
    if 0 < settings.top <= STORED_PHRASES:
        marks, corrections = marks_of(scope, ids), corrections_in(scope, ids)
        recipe = ranking_recipe(peers, replace(settings, top=STORED_PHRASES))
        rows = rows_of(peers, settings.method, ids).filter(recipe=recipe)
        if peers.group and (peers.ids is not None or not (roughly or scope.public)):
            rows = rows.filter(counts_recipe=peers.counts_recipe)
        for pk, mark, stored in rows.values_list(scope.kind, "mark", "ranking"):
            if marks.get(pk) == mark and pk not in corrections:
                found[pk] = restored(stored, settings)
    if rest := [pk for pk in ids if pk not in found and len(peers.peers) > (pk in peers.peers)]:
        found |= rank_all(scope, rest, peers, settings)
    return {pk: found[pk] for pk in ids if pk in found}


def restored(stored: dict[str, Any], settings: GroupSettings) -> Ranking:
    return Ranking(
        stored["member"],
        [RankedPhrase.from_dict(phrase) for phrase in stored["keyphrases"][: settings.top]],
        [RankedPhrase.from_dict(phrase) for phrase in stored["shared"]],
        stored["notice"],
        stored["provenance"] | {"settings": settings.to_dict()},
    )
