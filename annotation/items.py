"""What an item consists of: its texts, and for a member the peers that its campaign began with."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from annotation.labels.gold import Revision
from annotation.labels.item_text import ItemText
from annotation.models import Item, PeerSnapshot
from common.caches import Cache
from common.errors import InputError
from corpus.models import Collection, Document
from corpus.names import sort_key
from extraction.models import Result
from extraction.results import analysis_of
from extraction.text.document import ParsedDocument
from extraction.text.keys import phrase_key
from groups.members import Scope, summaries_with_text
from groups.models import Group
from groups.peer_sets import group_peers
from groups.peers.counts import Peers
from groups.peers.member import Id, Member
from groups.peers.summary import Summary, summarise

_snapshots = Cache[Peers](32)


def language_of(document: Document) -> str:
    known = Result.objects.filter(document=document, digest=document.digest, run__is_default=True)
    return (
        known.values_list("language", flat=True).first()
        or ParsedDocument(document.as_record()).language
    )


def revisions_of(documents: Iterable[Document]) -> dict[int, Revision]:
    return {each.pk: {"digest": each.digest, "revision": each.revision} for each in documents}


def item_text(item: Item) -> ItemText:
    return _item_text(tuple(item.documents.values_list("pk", "digest")), item.language)


@lru_cache(maxsize=4)
def _item_text(texts: tuple[tuple[int, str], ...], language: str) -> ItemText:
    documents = Document.objects.in_bulk([pk for pk, _ in texts])
    return ItemText([documents[pk].as_record() for pk, _ in texts if pk in documents], language)


def snapshot_of(group: Group) -> tuple[PeerSnapshot, list[int]]:
    """An unsaved copy of the group, and the ids of those members that have any text."""
    scope = Scope(group.collection, group.kind)
    peers = group_peers(scope, group).peers
    names = scope.labels(scope.ids(group))
    if len(with_text := [pk for pk in sorted(names) if pk in peers]) < 2:
        raise InputError(f"“{group}” needs two members whose texts have been analysed.")
    in_order = sort_key if scope.of_people else str.casefold
    snapshot = PeerSnapshot(
        collection=group.collection,
        group=group,
        group_number=group.pk,
        name=group.name,
        kind=group.kind,
        members=sorted(names.items(), key=lambda member: in_order(member[1])),
        counts=peers.to_bytes(),
    )
    return snapshot, with_text


def counted_peers(collection: Collection, snapshot_id: int) -> Peers:
    def load() -> Peers:
        counts = collection.peer_snapshots.values_list("counts", flat=True).get(pk=snapshot_id)
        return Peers.from_bytes(counts)

    # The time of creation guards against an id that a restored database uses again.
    return _snapshots.get(snapshot_id, load, collection.created_at)


def member_and_peers(item: Item) -> tuple[Member, Peers]:
    peers = counted_peers(item.collection, item.peers_id or 0)
    stored = summaries_with_text().filter(pk__in=item.documents.values("pk"))
    summaries: dict[Id, Summary] = {
        pk: Summary.from_bytes(data) for pk, data in stored.values_list("pk", "data")
    }
    # After an upgrade, until a worker catches up. Without these, it would count as its own peer.
    for document in item.documents.exclude(pk__in=summaries):
        summaries[document.pk] = summarise(analysis_of(document), document.author_names)
    return Member(item.member_number or 0, summaries), peers


def peer_use(item: Item, phrases: Sequence[str]) -> dict[str, tuple[int, int]]:
    """For each phrase, how many of the item's peers use it, and how many there are."""
    if not item.peers_id or not phrases:
        return {}
    member, peers = member_and_peers(item)
    using, total = peers.using([phrase_key(phrase, item.language) for phrase in phrases], member)
    return {phrase: (count, total) for phrase, count in zip(phrases, using.tolist(), strict=True)}
