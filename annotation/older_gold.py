"""Up to 0.2.0, frozen gold kept only the digests of its texts. This finds the texts again.

A migration calls it with the models of its own time, so it names no others.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from django.db.models import F

from annotation.labels.gold import READ_FIELDS, packed, text_of
from common.batches import in_batches
from corpus.models import Document

ENTRIES_A_WRITE = 100


def complete_older_gold(apps: Any, collection_id: int) -> None:
    snapshots = apps.get_model("annotation.PeerSnapshot").objects.filter(collection=collection_id)
    # No group has a negative id.
    snapshots.filter(group_number=None, group=None).update(group_number=-F("pk"))
    snapshots.filter(group_number=None).update(group_number=F("group"))
    members = dict(snapshots.values_list("pk", "members"))
    entries = apps.get_model("annotation.GoldEntry").objects
    older = entries.filter(version__collection=collection_id, member_number=None)
    for ids in in_batches(list(older.values_list("pk", flat=True)), ENTRIES_A_WRITE):
        some = list(entries.filter(pk__in=ids))
        for entry in some:
            entry.member_number = _number_of(entry, members.get(entry.peers_id, []))
        _keep_texts(apps, collection_id, some)
        entries.bulk_update(some, ["member_number", "split", "papers"])


def _number_of(entry: Any, members: list[list]) -> int:
    """A merge has moved `person` on, and a deletion has emptied `document`."""
    if not entry.person_id:
        return entry.document_id or next(map(int, entry.texts), 0)
    named = [pk for pk, name in members if name == entry.label]
    return entry.person_id if entry.person_id in named or not named else named[0]


def _keep_texts(apps: Any, collection_id: int, entries: list[Any]) -> None:
    documents = apps.get_model("corpus.Document").objects.filter(collection=collection_id)
    found = documents.only("digest", "split", "edited", *READ_FIELDS).in_bulk(
        {int(pk) for entry in entries for pk in entry.texts}
    )
    texts = {}
    for entry in entries:
        entry.papers = []
        for pk in sorted(found.keys() & set(map(int, entry.texts)), key=str):
            digest = entry.texts[str(pk)].get("digest")
            # Failing that, the present text is the nearest, and reports say that it has changed.
            text = next((t for t in _forms_of(found[pk]) if t.digest == digest), found[pk])
            texts[text.digest] = text
            entry.papers.append([pk, text.digest])
        if entry.document_id in found:
            entry.split = found[entry.document_id].split
    model = apps.get_model("annotation.FrozenText")
    rows = (
        model(collection_id=collection_id, digest=digest, data=packed(text_of(text)))
        for digest, text in texts.items()
    )
    model.objects.bulk_create(rows, ignore_conflicts=True)


def _forms_of(document: Any) -> Iterator[Any]:
    """As it is now, and with each choice of edits taken back, since imported values are kept."""
    yield document
    present = {name: getattr(document, name) for name in READ_FIELDS}
    edited = [name for name in READ_FIELDS if name in document.edited]
    for count in range(1, len(edited) + 1):
        for names in combinations(edited, count):
            earlier = Document(**present | {name: document.edited[name] for name in names})
            earlier.derive()
            yield earlier
