"""Large binary results. They live in the database, and each process reads them once."""

from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any, TypeVar

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from corpus.errors import InputError
from corpus.models import Collection
from groups.engine.summary import SUMMARY_VERSION
from groups.models import Artefact, Group, StoredSummary
from groups.store.memory import mapped, remembered

T = TypeVar("T")
PART_SIZE = 4 * 2**20


class NotReady(InputError):
    def __init__(self) -> None:
        super().__init__("The phrases have not been worked out yet.")


def artefacts_of(collection: Collection, group: Group | None = None) -> QuerySet[Artefact]:
    """Oldest first, without those that are half written or that this version cannot read."""
    found = Artefact.objects.filter(collection=collection, group=group, version=SUMMARY_VERSION)
    return found.exclude(size=None).order_by("pk")


def save_artefact(
    collection: Collection, name: str, data: bytes, recipe: str, group: Group | None = None
) -> None:
    """Part by part, so that other writers get their turn. Readers see the old one until the end."""
    place = {"collection": collection, "name": name, "group": group}
    from_bodies = StoredSummary.objects.filter(collection=collection, has_body=True).exists()
    # If a newer one has cleared this one away, or its group was deleted, nobody needs it.
    with suppress(IntegrityError):
        artefact = Artefact.objects.create(
            **place, version=SUMMARY_VERSION, recipe=recipe, from_bodies=from_bodies
        )
        for start in range(0, len(data), PART_SIZE):
            artefact.parts.create(data=data[start : start + PART_SIZE])
        with transaction.atomic():
            Artefact.objects.filter(pk=artefact.pk).update(size=len(data))
            Artefact.objects.filter(**place, pk__lt=artefact.pk).delete()


def loaded(artefact: Artefact | None, from_bytes: Callable[[Any], T]) -> T:
    if artefact is None:
        raise NotReady

    def read() -> T:
        if (data := bytes_of(artefact)) is not None:
            return from_bytes(data)
        # It was replaced between our finding it and reading it.
        newer = artefacts_of(artefact.collection, artefact.group).filter(pk__gt=artefact.pk)
        return loaded(newer.filter(name=artefact.name).last(), from_bytes)

    slot = artefact.collection_id, artefact.group_id, artefact.name
    return remembered(slot, read, artefact.token)


def bytes_of(artefact: Artefact) -> memoryview | None:
    parts = artefact.parts.order_by("pk").values_list("data", flat=True)
    if (artefact.size or 0) <= PART_SIZE:
        data = b"".join(parts)
        return memoryview(data) if len(data) == artefact.size else None
    with TemporaryFile() as file:
        file.writelines(parts.iterator(1))
        file.flush()
        if file.tell() != artefact.size:
            return None
        return mapped(file)
