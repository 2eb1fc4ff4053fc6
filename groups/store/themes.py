"""The phrases that unite a group."""

from dataclasses import asdict

from extraction.runs.recipes import recipe_of
from groups.engine.themes import MOST_MEMBERS_READ, Theme, what_unites
from groups.models import Group
from groups.store.members import load_members
from groups.store.memory import remembered
from groups.store.peer_sets import PeerSet, sample_ids

UNITING_PHRASES = 12


def themes_recipe(peers: PeerSet) -> str:
    return recipe_of(peers.recipe, peers.scope.knowledge.recipe())


def uniting(peers: PeerSet) -> list[Theme]:
    recipe, group = themes_recipe(peers), peers.group
    if group and (group.recipe == recipe or (group.recipe and peers.ids is None)):
        return [Theme(**theme) for theme in group.themes]
    return remembered(("unites", recipe), lambda: found_uniting(peers))


def found_uniting(peers: PeerSet) -> list[Theme]:
    members = load_members(peers.scope, sample_ids(peers, MOST_MEMBERS_READ)).values()
    background = peers.scope.knowledge.background
    return what_unites(list(members), background, UNITING_PHRASES, peers.peers)


def store_themes(group: Group, peers: PeerSet) -> None:
    if group.recipe != (recipe := themes_recipe(peers)):
        found = [asdict(theme) for theme in found_uniting(peers)]
        Group.objects.filter(pk=group.pk).update(themes=found, recipe=recipe)
