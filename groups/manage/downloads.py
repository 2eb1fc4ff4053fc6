"""A group's phrases and heat map as CSV, for all of its members."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.http.response import HttpResponseBase

from corpus.batches import in_batches
from corpus.errors import InputError
from corpus.views.downloads import csv_download
from groups.manage.heat_map import heat_rows
from groups.methods.settings import GroupSettings
from groups.store.artefacts import NotReady
from groups.store.finding import members_matching
from groups.store.listings import STORED_PHRASES, rankings_among, stored_settings
from groups.store.members import MEMBERS_A_QUERY
from groups.store.peer_sets import PeerSet
from groups.store.ranking import is_usable
from groups.store.themes import uniting


def download(wanted: str, peers: PeerSet, settings: GroupSettings) -> HttpResponseBase:
    scope = peers.scope
    if not scope.knowledge.is_ready:
        raise NotReady
    if wanted == "phrases":
        if scope.public and peers.ids is None and not is_stored(peers, settings):
            raise InputError("Sign in to download so large a group with settings of your own.")
        if not is_usable(scope, settings.method):
            raise InputError("This method needs the hierarchy, which has not been learned yet.")
        return csv_download(f"{peers.label} phrases", phrase_rows(peers, settings))
    if wanted == "heat":
        return csv_download(f"{peers.label} heat map", heat_map_rows(peers))
    raise InputError("A group's downloads are “phrases” and “heat”.")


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
