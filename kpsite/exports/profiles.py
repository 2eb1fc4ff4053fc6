"""Every member's phrases: people among everyone, or the members of one group among each other."""

from collections.abc import Iterator, Sequence

from django.http import HttpRequest, StreamingHttpResponse

from common.batches import in_batches
from common.downloads import ROWS_A_QUERY, jsonl_download, rows_download
from common.json_text import json_line
from corpus.access import access_of, fetch
from corpus.models import Role
from groups.knowledge import NotReady
from groups.members import Scope
from groups.models import Kind
from groups.peer_sets import PeerSet, everyone, group_peers
from groups.phrases.ranking import RankedPhrase
from groups.rankings import STORED_PHRASES, default_settings, rankings_among

COUNTS = ("phrase", "score", "peers_using", "peer_count")


def _chosen_peers(request: HttpRequest, group_id: int | None) -> PeerSet:
    if not group_id:
        return everyone(Scope.of(request, Kind.PERSON))
    group = fetch(request, access_of(request).collection.groups.all(), group_id, Role.VIEWER)
    return group_peers(Scope.of(request, group.kind), group)


def listed(phrases: Sequence[RankedPhrase]) -> list[dict]:
    return [{name: getattr(phrase, name) for name in COUNTS} for phrase in phrases]


def _as_objects(peers: PeerSet) -> Iterator[dict]:
    """In the form of `kpsite contrast`, and with people's corrections."""
    scope, settings = peers.scope, default_settings(peers.scope, top=STORED_PHRASES)
    name_field, order = ("name", "sort_name") if scope.of_people else ("external_id", "label")
    members = scope.members(peers.group).order_by(order, "pk")
    for some in in_batches(members.values_list("pk", name_field, scope.label_field), ROWS_A_QUERY):
        rankings = rankings_among(peers, [pk for pk, *_ in some], settings)
        for pk, name, label in some:
            ranking = rankings.get(pk)
            yield {
                "group": peers.label,
                "member": name or str(pk),
                "label": label,
                "keyphrases": listed(ranking.keyphrases) if ranking else [],
                "shared": listed(ranking.shared) if ranking else [],
                "notice": ranking.notice if ranking else "There are no peers to compare with.",
                "provenance": ranking and ranking.provenance,
            }


def _as_rows(objects: Iterator[dict]) -> Iterator[Sequence[object]]:
    yield (
        "group",
        "member",
        "label",
        "list",
        "rank",
        "phrase",
        "score",
        "peers using",
        "peers",
        "note",
    )
    for each in objects:
        names = each["group"], each["member"], each["label"]
        for kind, phrases in (("distinctive", each["keyphrases"]), ("shared", each["shared"])):
            for rank, phrase in enumerate(phrases, 1):
                yield *names, kind, rank, *phrase.values(), ""
        if not each["keyphrases"]:
            yield *names, *[""] * 6, each["notice"]


def export_profiles(request: HttpRequest, group_id: int | None, form: str) -> StreamingHttpResponse:
    peers = _chosen_peers(request, group_id)
    if not peers.scope.knowledge.is_ready:
        raise NotReady
    name = f"{peers.group or peers.scope.collection} profiles"
    if form == "jsonl":
        return jsonl_download(name, map(json_line, _as_objects(peers)))
    return rows_download(name, _as_rows(_as_objects(peers)), form)
