"""What frozen gold keeps besides its phrases, so that it scores the same ever after."""

import zlib
from collections import defaultdict
from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from annotation.blinding import Papers
from annotation.engine.frozen_text import READ_FIELDS, packed, record_of, text_of, unpacked
from annotation.engine.gold_item import Paper
from annotation.models import FrozenStatistics, FrozenText, GoldEntry, GoldVersion, Item
from corpus.batches import in_batches
from corpus.models import Collection
from corpus.readers.record import Record
from groups.engine.statistics import Statistics
from groups.engine.summary import SUMMARY_VERSION
from groups.store.background import Knowledge
from groups.store.memory import remembered

TEXTS_A_QUERY = 100


def lock(collection: Collection) -> None:
    """Or a deletion could release a text that a new version is about to share."""
    Collection.objects.select_for_update(no_key=True).get(pk=collection.pk)


def keep_texts(collection: Collection, items: QuerySet[Item]) -> dict[int, list[Paper]]:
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
    for item_id, pk, _ in sorted(rows, key=lambda row: str(row[1])):
        papers[item_id].append(Paper(pk, digests[pk]))
    return papers


def frozen_records(collection: Collection, digests: Iterable[str]) -> dict[str, Record]:
    return {
        digest: record_of(unpacked(data))
        for some in in_batches(set(digests), TEXTS_A_QUERY)
        for digest, data in collection.frozen_texts.filter(digest__in=some).values_list(
            "digest", "data"
        )
    }


def keep_statistics(version: GoldVersion) -> None:
    """They are copied anew only if an upgrade has changed how phrases are counted."""
    if not FrozenStatistics.objects.filter(version=version, counted_by=SUMMARY_VERSION).exists():
        data = zlib.compress(Knowledge(version.collection).statistics.to_bytes(), 1)
        FrozenStatistics.objects.bulk_create(
            [FrozenStatistics(version=version, counted_by=SUMMARY_VERSION, data=data)],
            update_conflicts=True,
            unique_fields=["version"],
            update_fields=["counted_by", "data"],
        )


def statistics_of(version: GoldVersion) -> Statistics:
    def load() -> Statistics:
        keep_statistics(version)
        stored = FrozenStatistics.objects.get(version=version)
        return Statistics.from_bytes(zlib.decompress(stored.data))

    # The time of creation guards against an id that a restored database uses again.
    return remembered(("frozen statistics", version.pk), load, version.created_at)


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
