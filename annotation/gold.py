"""Gold for evaluation, learning and export. Only finished items count.

A frozen version keeps its texts and its peers' statistics besides its phrases, so that it
scores the same ever after.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import QuerySet

from annotation.blindness import Blindfold, Papers
from annotation.items import revisions_of
from annotation.labels.gold import (
    READ_FIELDS,
    GoldItem,
    MemberPaper,
    packed,
    record_of,
    text_of,
    unpacked,
)
from annotation.models import (
    Campaign,
    FrozenStatistics,
    FrozenText,
    GoldEntry,
    GoldVersion,
    Item,
    ItemKind,
    MergeRule,
)
from annotation.opinions import Opinions, opinions_on
from common.batches import in_batches
from common.caches import Cache
from common.errors import InputError
from corpus.models import Collection, Document, User
from corpus.readers.record import Record
from groups.knowledge import Knowledge, NotReady
from groups.members import as_id, own_papers
from groups.peers.counts import CollectionStatistics
from groups.peers.summary import SUMMARY_VERSION

SUPPLIED, REVIEWED = "Supplied keyphrases", "Reviewed keyphrases"
_frozen_statistics = Cache[CollectionStatistics](4)

TEXTS_A_QUERY = 100


@dataclass(frozen=True)
class Gold:
    source: str
    name: str
    kind: str
    items: list[GoldItem]
    unfinished: int = 0
    hidden: int = 0
    """The items left out because the reader is still annotating them."""


@dataclass(frozen=True)
class GoldChanges:
    texts: list[GoldItem]
    groups: list[str]


def gold_sources(collection: Collection, drafts: bool = False) -> list[tuple[str, str]]:
    sources = [(f"version:{each.pk}", each.name) for each in collection.gold_versions.all()]
    worked_on = collection.items.filter(annotations__finished_at__isnull=False)
    if worked_on.filter(campaign=None).exists():
        sources.append(("reviewed", REVIEWED))
    if collection.documents.with_supplied_keyphrases().exists():
        sources.append(("supplied", SUPPLIED))
    if drafts:
        campaigns = collection.campaigns.filter(pk__in=worked_on.values("campaign"))
        sources += [(f"campaign:{each.pk}", f"{each} (not frozen)") for each in campaigns]
    return sources


def gold_of(collection: Collection, source: str, user: User | None = None) -> Gold:
    """With a user, what they must not see yet is left out."""
    gold = _whole(collection, source)
    if user is None:
        return gold
    blindfold = Blindfold(user, collection)

    def is_hidden(item: GoldItem) -> bool:
        papers = [*((pk, text["digest"]) for pk, text in item.texts.items()), *(item.papers or ())]
        return blindfold.covers(papers, "" if item.document_id or item.person_id else item.label)

    items = [item for item in gold.items if not is_hidden(item)]
    return replace(gold, items=items, hidden=len(gold.items) - len(items))


def version_named(collection: Collection, source: str) -> GoldVersion | None:
    kind, _, number = source.partition(":")
    return collection.gold_versions.filter(pk=as_id(number)).first() if kind == "version" else None


def _whole(collection: Collection, source: str) -> Gold:
    kind, _, number = source.partition(":")
    if source == "supplied":
        documents = collection.documents.with_supplied_keyphrases().defer("abstract", "body")
        items = [_supplied(document) for document in documents.order_by("pk").iterator()]
        return Gold(source, SUPPLIED, ItemKind.DOCUMENT, items)
    if source == "reviewed":
        reviewed = collection.items.reviewed_alone()
        items = [opinions.merged(MergeRule.UNION) for opinions in opinions_on(reviewed)]
        return Gold(source, REVIEWED, ItemKind.DOCUMENT, items, reviewed.count() - len(items))
    if version := version_named(collection, source):
        return _frozen(source, version)
    if kind == "campaign" and (campaign := collection.campaigns.filter(pk=as_id(number)).first()):
        return _draft(source, campaign)
    raise InputError("This collection has no such gold.")


def _supplied(document: Document) -> GoldItem:
    return GoldItem(
        label=document.label,
        keyphrases=[[phrase] for phrase in document.keyphrases],
        texts=revisions_of([document]),
        external_id=document.external_id,
        language=document.language,
        document_id=document.pk,
        by_annotator={
            name: [[phrase] for phrase in phrases]
            for name, phrases in document.keyphrases_by.items()
        },
        stems=document.gold_stems,
        split=document.split,
    )


def _draft(source: str, campaign: Campaign) -> Gold:
    items = [each.merged(campaign.rule) for each in opinions_on(campaign.items.complete())]
    return Gold(source, campaign.name, campaign.kind, items, campaign.items.count() - len(items))


def _frozen(source: str, version: GoldVersion) -> Gold:
    snapshots = version.collection.peer_snapshots.filter(pk__in=version.entries.values("peers"))
    peers = {snapshot.pk: snapshot.as_list for snapshot in snapshots}
    items = [
        GoldItem(
            label=entry.label,
            keyphrases=entry.keyphrases,
            texts={int(pk): text for pk, text in entry.texts.items()},
            external_id=entry.external_id,
            language=entry.language,
            document_id=entry.document_id,
            person_id=entry.person_id,
            peers=peers[entry.peers_id] if entry.peers_id else None,
            by_annotator=entry.by_annotator,
            suggested_by=entry.suggested_by,
            member_number=entry.member_number,
            papers=[MemberPaper(*paper) for paper in entry.papers],
            split=entry.split,
        )
        for entry in version.entries.iterator()
    ]
    return Gold(source, version.name, version.kind, items, version.unfinished)


def changes_since(collection: Collection, items: Sequence[GoldItem]) -> GoldChanges:
    """The items whose texts, and the groups whose members, are no longer what they were."""
    ids = {pk for item in items for pk in item.texts}
    documents = collection.documents.only("collection", "digest").in_bulk(ids)
    papers: dict[int, set[int]] = defaultdict(set)
    people = {item.person_id for item in items if item.person_id}
    for person_id, document_id in own_papers(people).values_list("person", "document"):
        papers[person_id].add(document_id)

    def has_changed(item: GoldItem) -> bool:
        now = papers[item.person_id] if item.person_id else {item.document_id}
        return now != set(item.texts) or any(
            pk not in documents or documents[pk].digest != text["digest"]
            for pk, text in item.texts.items()
        )

    peer_lists = {id(item.peers): item.peers for item in items if item.peers}.values()
    groups = collection.groups.in_bulk([each.group_id for each in peer_lists if each.group_id])
    changed = [
        peers.name
        for peers in peer_lists
        if peers.group_id not in groups
        or set(groups[peers.group_id].member_ids) != set(peers.member_ids)
    ]
    return GoldChanges(list(filter(has_changed, items)), changed)


def lock(collection: Collection) -> None:
    """Or a deletion could release a text that a new version is about to share."""
    Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)


def _keep_texts(collection: Collection, items: QuerySet[Item]) -> dict[int, list[MemberPaper]]:
    """Copies the texts that have no copy yet. Returns each item's papers, by the item's id."""
    written = Papers.objects.filter(item__in=items.values("pk"))
    rows = [
        *items.exclude(document=None).values_list("pk", "document", "document__digest"),
        *written.values_list("item", "document", "document__digest"),
    ]
    kept = set(collection.frozen_texts.values_list("digest", flat=True))
    digests = {pk: digest for _, pk, digest in rows}
    for ids in in_batches(sorted(pk for pk in digests if digests[pk] not in kept), TEXTS_A_QUERY):
        documents = collection.documents.only("collection", "digest", *READ_FIELDS).in_bulk(ids)
        # One may have been edited since its digest was read.
        digests |= {pk: document.digest for pk, document in documents.items()}
        texts = (
            FrozenText(collection=collection, digest=each.digest, data=packed(text_of(each)))
            for each in documents.values()
        )
        FrozenText.objects.bulk_create(texts, ignore_conflicts=True)
    papers = defaultdict(list)
    # In the order in which a `Member` reads them.
    for item_id, pk, _ in sorted(rows, key=lambda row: row[1]):
        papers[item_id].append(MemberPaper(pk, digests[pk]))
    return papers


def frozen_records(collection: Collection, digests: Iterable[str]) -> dict[str, Record]:
    return {
        digest: record_of(unpacked(data))
        for some in in_batches(set(digests), TEXTS_A_QUERY)
        for digest, data in collection.frozen_texts.filter(digest__in=some).values_list(
            "digest", "data"
        )
    }


def _keep_statistics(version: GoldVersion) -> None:
    """They are copied anew only if an upgrade has changed how phrases are counted."""
    if not FrozenStatistics.objects.filter(version=version, counted_by=SUMMARY_VERSION).exists():
        data = zlib.compress(Knowledge(version.collection).statistics.to_bytes(), 1)
        FrozenStatistics.objects.bulk_create(
            [FrozenStatistics(version=version, counted_by=SUMMARY_VERSION, data=data)],
            update_conflicts=True,
            unique_fields=["version"],
            update_fields=["counted_by", "data"],
        )


def statistics_of(version: GoldVersion) -> CollectionStatistics:
    def load() -> CollectionStatistics:
        _keep_statistics(version)
        stored = FrozenStatistics.objects.get(version=version)
        return CollectionStatistics.from_bytes(zlib.decompress(stored.data))

    # The time of creation guards against an id that a restored database uses again.
    return _frozen_statistics.get(version.pk, load, version.created_at)


@transaction.atomic
def release_copies(collection: Collection) -> None:
    """Deletes the texts and the peers that no campaign and no gold version needs any more."""
    lock(collection)
    collection.peer_snapshots.filter(items=None, entries=None).delete()
    entries = GoldEntry.objects.filter(version__collection=collection)
    needed = {digest for own in entries.values_list("papers", flat=True) for _, digest in own}
    spare = set(collection.frozen_texts.values_list("digest", flat=True)) - needed
    for digests in in_batches(spare, TEXTS_A_QUERY):
        collection.frozen_texts.filter(digest__in=digests).delete()


def freeze(campaign: Campaign, name: str, user: User | None, partial: bool = False) -> GoldVersion:
    """Copy the merged gold. With `partial`, items that too few have finished are copied too."""
    collection = campaign.collection
    items = campaign.items.finished_by(1) if partial else campaign.items.complete()
    if not (finished := opinions_on(items)):
        raise InputError("No item has been finished by enough annotators, so there is no gold yet.")
    _check_name(campaign, name)
    # The long part is done here, where it keeps no other writer waiting.
    _keep_texts(collection, items)
    entries = {opinions.item.pk: _entry(opinions, campaign.rule) for opinions in finished}
    with transaction.atomic():
        lock(collection)
        _check_name(campaign, name)
        version = collection.gold_versions.create(
            name=name,
            campaign=campaign,
            kind=campaign.kind,
            rule=campaign.rule,
            guidelines=campaign.guidelines,
            unfinished=campaign.items.count() - len(entries),
            created_by=user,
        )
        papers = _keep_texts(collection, items)
        for item_id, entry in entries.items():
            entry.version, entry.papers = version, papers.get(item_id, [])
        GoldEntry.objects.bulk_create(entries.values(), batch_size=500)
    if version.kind == ItemKind.MEMBER:
        with suppress(NotReady):  # Then the first report on it does so.
            _keep_statistics(version)
    return version


def _check_name(campaign: Campaign, name: str) -> None:
    if campaign.collection.gold_versions.filter(name=name).exists():
        raise InputError(f"There is a gold version “{name}” already. Choose another name.")


def _entry(opinions: Opinions, rule: str) -> GoldEntry:
    gold = opinions.merged(rule)
    return GoldEntry(
        document_id=gold.document_id,
        person_id=gold.person_id,
        member_number=gold.member_id,
        peers=opinions.item.peers,
        label=gold.label,
        external_id=gold.external_id,
        split=gold.split,
        language=gold.language,
        keyphrases=gold.keyphrases,
        by_annotator=gold.by_annotator,
        suggested_by=gold.suggested_by,
        texts=gold.texts,
    )


@transaction.atomic
def delete_version(version: GoldVersion) -> None:
    version.delete()
    release_copies(version.collection)
