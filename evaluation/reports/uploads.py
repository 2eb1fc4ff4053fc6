"""Storing the predictions of an outside tool."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from django.db import transaction

from annotation.models import GoldEntry
from common.errors import InputError
from corpus.models import Collection
from corpus.readers.source import Source
from evaluation.models import Prediction, Upload
from evaluation.predictions import read_predictions
from groups.models import Kind

# A file is read while its sender waits.
LARGEST_MEGABYTES = 50


def check_size(name: str, size: int) -> None:
    if size > LARGEST_MEGABYTES * 2**20:
        raise InputError(f"{name} is larger than the limit of {LARGEST_MEGABYTES} MB.")


def save_predictions(collection: Collection, source: Source, member_kind: str = "") -> Upload:
    """Documents go by their ids, people by their names, and groups by theirs.

    What gold was made for is also known by the name that it had then.
    """
    check_size(source.name, source.size)
    predictions = read_predictions(source)
    if any(bool(group) != bool(member_kind) for group, _ in predictions):
        wanted = "a group and a member" if member_kind else "a document's id and no group"
        raise InputError(f"{source.name}: for this gold, each prediction needs {wanted}.")
    members = _members(collection, member_kind)
    groups = _groups(collection, member_kind)
    rows, unmatched = [], 0
    for (group, name), phrases in predictions.items():
        pairs = [(g, m) for g in groups.get(group, ()) for m in members.get(name, ())]
        rows += [Prediction(group=g, member=m, phrases=phrases) for g, m in pairs]
        unmatched += not pairs
    if not rows:
        example = " ".join(next(iter(predictions))).strip()[:80]
        raise InputError(f"{source.name} names nothing in this collection, not even {example}.")
    with transaction.atomic():
        upload = collection.prediction_uploads.create(
            name=source.stem[:200] or "Predictions", member_kind=member_kind, unmatched=unmatched
        )
        for row in rows:
            row.upload = upload
        Prediction.objects.bulk_create(rows, batch_size=2000)
    return upload


def _members(collection: Collection, member_kind: str) -> dict[str, list]:
    entries = GoldEntry.objects.filter(version__collection=collection)
    if member_kind == Kind.PERSON:
        pairs = collection.people.listed().values_list("name", "pk")
        held = (rows.filter(peers__kind=Kind.PERSON) for rows in (entries, collection.items))
        return _by_name(
            chain(pairs, *(rows.values_list("label", "member_number") for rows in held))
        )
    frozen = entries.exclude(peers__kind=Kind.PERSON).values_list("external_id", "member_number")
    ids = chain(collection.documents.values_list("external_id", "pk"), frozen)
    # A document without an id of its own is exported under its number.
    return _by_name((external_id or str(pk), pk) for external_id, pk in ids)


def _groups(collection: Collection, member_kind: str) -> dict[str, list]:
    if not member_kind:
        return {"": [None]}
    present = collection.groups.filter(kind=member_kind).values_list("name", "pk")
    copied = collection.peer_snapshots.filter(kind=member_kind).values_list("name", "group_number")
    return _by_name(chain(present, copied))


def _by_name(pairs: Iterable[tuple[str, int | None]]) -> dict[str, list]:
    found = defaultdict(list)
    for name, pk in dict.fromkeys(pairs):
        found[name].append(pk)
    return found
