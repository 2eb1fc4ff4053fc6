"""A member's phrases among any peers. Every page and API call ranks through here."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from groups.engine.member import Member
from groups.engine.ranking import rank_group
from groups.engine.results import Ranking
from groups.methods.settings import GroupSettings
from groups.methods.table import DEFAULT_METHOD, METHODS, GroupMethod
from groups.store.background import HIERARCHY
from groups.store.corrected import corrected, corrections_in, settings_for
from groups.store.members import load_members
from groups.store.peer_sets import PeerSet
from groups.store.scope import Scope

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
    return allowed(scope, GroupSettings.from_dict(default_settings(scope).to_dict() | chosen))


def is_usable(scope: Scope, method: str) -> bool:
    return not METHODS[method].needs or HIERARCHY in scope.knowledge.artefacts


def usable_methods(scope: Scope) -> list[GroupMethod]:
    return [method for name, method in METHODS.items() if is_usable(scope, name)]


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
    corrections = corrections_in(scope, members)
    rankings = {}
    if plain := [member for pk, member in members.items() if pk not in corrections]:
        rankings = {r.member: r for r in rank_group(plain, background, settings, peers.peers)}
    for pk, own in corrections.items():
        [ranking] = rank_group([members[pk]], background, settings_for(own, settings), peers.peers)
        rankings[pk] = corrected(ranking, own, members[pk], peers.peers, settings.top)
    return {pk: rankings[pk] for pk in members}
