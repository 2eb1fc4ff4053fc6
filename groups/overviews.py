"""A group as a whole: the phrases that unite it, each member's use of them, and its tables."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from common.batches import in_batches
from common.caches import Cache
from extraction.recipes import recipe_of
from groups.corrections import corrections_in, reworded
from groups.members import MEMBERS_A_QUERY, Scope, load_members, members_matching
from groups.methods.table import GroupSettings
from groups.models import Group
from groups.peer_sets import PeerSet, sample_ids
from groups.phrases.themes import MOST_MEMBERS_READ, Theme, what_unites
from groups.rankings import STORED_PHRASES, rankings_among, stored_settings

UNITING_PHRASES = 12

_themes = Cache[tuple[Theme, ...]](64)


def themes_recipe(peers: PeerSet) -> str:
    return recipe_of(peers.recipe, peers.scope.knowledge.recipe())


def uniting(peers: PeerSet) -> list[Theme]:
    recipe, group = themes_recipe(peers), peers.group
    if group and (group.recipe == recipe or (group.recipe and peers.ids is None)):
        return [Theme(**theme) for theme in group.themes]
    return list(_themes.get(recipe, lambda: tuple(found_uniting(peers))))


def found_uniting(peers: PeerSet) -> list[Theme]:
    members = load_members(peers.scope, sample_ids(peers, MOST_MEMBERS_READ)).values()
    background = peers.scope.knowledge.background
    return what_unites(list(members), background, UNITING_PHRASES, peers.peers)


def store_themes(group: Group, peers: PeerSet) -> None:
    if group.recipe != (recipe := themes_recipe(peers)):
        found = [asdict(theme) for theme in found_uniting(peers)]
        Group.objects.filter(pk=group.pk).update(themes=found, recipe=recipe)


LEVELS_FROM = (1, 2, 3, 6)


class Cell(NamedTuple):
    uses: int
    """A person's papers that use the phrase, or the times that a document does."""

    @property
    def level(self) -> int:
        return bisect_right(LEVELS_FROM, self.uses)


def heat_rows(scope: Scope, ids: Sequence[int], themes: Sequence[Theme]) -> dict[int, list[Cell]]:
    keys, corrections = [theme.key for theme in themes], corrections_in(scope, ids)
    rows = {}
    for pk, member in load_members(scope, ids).items():
        found = member.evidence(keys)
        uses = [len(each) if scope.of_people else sum(e.count for e in each) for each in found]
        is_shown = [bool(reworded([theme.phrase], corrections.get(pk))) for theme in themes]
        rows[pk] = [Cell(count * shown) for count, shown in zip(uses, is_shown, strict=True)]
    return rows


def is_stored(peers: PeerSet, settings: GroupSettings) -> bool:
    stored = stored_settings(peers.scope, peers.group)
    return settings.top <= STORED_PHRASES and replace(settings, top=STORED_PHRASES) in stored


def named_members(peers: PeerSet) -> Iterator[dict[int, str]]:
    scope = peers.scope
    named = list(members_matching(scope, "", peers.group).values_list("pk", scope.label_field))
    return map(dict, in_batches(named, MEMBERS_A_QUERY))


def phrase_rows(peers: PeerSet, settings: GroupSettings) -> Iterator[Sequence[object]]:
    yield "group", "member", "rank", "phrase", "score", "peers using", "peers", "method", "note"
    for labels in named_members(peers):
        for pk, ranking in rankings_among(peers, list(labels), settings).items():
            for place, phrase in enumerate(ranking.keyphrases, 1):
                found = phrase.phrase, round(phrase.score, 4), phrase.peers_using, phrase.peer_count
                yield peers.label, labels[pk], place, *found, settings.method, ""
            if not ranking.keyphrases:
                yield peers.label, labels[pk], *[""] * 5, settings.method, ranking.notice


def heat_map_rows(peers: PeerSet) -> Iterator[Sequence[object]]:
    themes = uniting(peers)
    yield "member", *(theme.phrase for theme in themes)
    for labels in named_members(peers):
        for pk, cells in heat_rows(peers.scope, list(labels), themes).items():
            yield labels[pk], *(cell.uses for cell in cells)
