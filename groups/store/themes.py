"""Phrases of whole groups: what unites one, and what one covers that another lacks."""

from collections.abc import Iterable
from dataclasses import asdict

import numpy as np

from extraction.runs.recipes import recipe_of
from groups.engine.member import Evidence, Member
from groups.engine.results import Phrase
from groups.engine.themes import MOST_MEMBERS_READ, Theme, themes, what_unites
from groups.models import Group
from groups.store.corrected import corrections_in, reworded
from groups.store.members import sample_members
from groups.store.memory import remembered
from groups.store.peer_sets import PeerSet

UNITING_PHRASES = 12
LACKING_PHRASES = 15
Holders = dict[int, tuple[Evidence, ...]]


def themes_recipe(peers: PeerSet) -> str:
    return recipe_of(peers.recipe, peers.scope.knowledge.recipe())


def sample_of(peers: PeerSet) -> list[Member]:
    return sample_members(peers.scope, list(peers.scope.ids(peers.group)), MOST_MEMBERS_READ)


def uniting(peers: PeerSet) -> list[Theme]:
    recipe, group = themes_recipe(peers), peers.group
    if group and (group.recipe == recipe or (group.recipe and peers.ids is None)):
        return [Theme(**theme) for theme in group.themes]
    return remembered(("unites", recipe), lambda: found_uniting(peers))


def found_uniting(peers: PeerSet) -> list[Theme]:
    background = peers.scope.knowledge.background
    return what_unites(sample_of(peers), background, UNITING_PHRASES, peers.peers)


def store_themes(group: Group, peers: PeerSet) -> None:
    if group.recipe != (recipe := themes_recipe(peers)):
        found = [asdict(theme) for theme in found_uniting(peers)]
        Group.objects.filter(pk=group.pk).update(themes=found, recipe=recipe)


def lacking_in(other: PeerSet, peers: PeerSet) -> list[Phrase]:
    """What these cover and no member of `other` does. The counts are of these members."""
    slot = "lacks", themes_recipe(peers), other.recipe, peers.scope.public
    found = remembered(slot, lambda: found_lacking(other, peers))
    corrections = corrections_in(peers.scope, {pk for _, holders in found for pk in holders})
    phrases = []
    for theme, holders in found:
        shown = (holders[pk] for pk in holders if reworded([theme.phrase], corrections.get(pk)))
        if evidence := {each.document: each for some in shown for each in some}:
            phrases.append(as_phrase(theme, sorted(evidence.values(), key=lambda e: -e.count)))
    return phrases


def found_lacking(other: PeerSet, peers: PeerSet) -> list[tuple[Theme, Holders]]:
    def weigh(keys: list[str], using: np.ndarray) -> np.ndarray:
        return np.sqrt(using) * (other.peers.using(keys)[0] == 0)

    members = sample_of(peers)
    found = themes(members, peers.peers, peers.scope.knowledge.background, LACKING_PHRASES, weigh)
    holders: list[Holders] = [{} for _ in found]
    for member in members:
        for holding, evidence in zip(holders, member.evidence([t.key for t in found]), strict=True):
            if evidence:
                holding[int(member.id)] = evidence
    return list(zip(found, holders, strict=True))


def as_phrase(theme: Theme, evidence: Iterable[Evidence]) -> Phrase:
    counts = theme.members_using, theme.member_count
    return Phrase(theme.key, theme.phrase, theme.score, *counts, tuple(evidence))
