"""What is known of a whole collection: its statistics, its hierarchy and what it has learned.

Such large binary results are artefacts. They live in the database, and each process reads them
once.
"""

import mmap
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from tempfile import TemporaryFile
from threading import Lock
from typing import IO, Any, NamedTuple, TypeVar
from weakref import WeakSet

import numpy as np
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from common.caches import Cache
from common.errors import InputError
from common.packing import pack, unpack
from corpus.models import Collection
from extraction.recipes import recipe_of
from groups.hierarchy.model import HierarchyModel
from groups.methods.base import Background
from groups.methods.contrast_model import ContrastModel, shipped_model
from groups.methods.table import DEFAULT_ALPHA, METHODS, GroupSettings
from groups.models import Artefact, Group, StoredSummary, Tuning
from groups.peers.counts import CollectionStatistics, PeerIndex, Peers
from groups.peers.summary import SUMMARY_VERSION

T = TypeVar("T")
Counts = TypeVar("Counts", CollectionStatistics, Peers, PeerIndex)
PART_SIZE = 4 * 2**20
LARGEST_HELD = 8 * 2**20
STATISTICS = "statistics"

# The names by which the pipeline knows this app's products. The hierarchy's artefact has the same.
PEERS = "peers"
GROUPS = "groups"
DIRECTORY = "directory"
HIERARCHY = "hierarchy"
# And those of their inputs.
GROUP_MEMBERS = "group members"
HIERARCHY_ASKED = "hierarchy asked for"
ACTIVE_TUNING = "active tuning"

_statistics = Cache[CollectionStatistics](24)
_hierarchies = Cache[HierarchyModel](8)
_contrast_models = Cache[ContrastModel](12)
# Not a cache: the mappings that are still in use somewhere, for `let_go` to find.
_large_mappings: WeakSet[mmap.mmap] = WeakSet()
_mappings_lock = Lock()


class NotReady(InputError):
    def __init__(self, message: str = "The phrases have not been worked out yet.") -> None:
        super().__init__(message)


def readable_artefacts(collection: Collection) -> QuerySet[Artefact]:
    """Oldest first, without those that are half written or that this version cannot read."""
    found = Artefact.objects.filter(collection=collection, version=SUMMARY_VERSION)
    return found.exclude(size=None).order_by("pk")


def artefacts_of(collection: Collection, group: Group | None = None) -> QuerySet[Artefact]:
    return readable_artefacts(collection).filter(group=group)


def save_artefact(
    collection: Collection,
    name: str,
    data: bytes,
    recipe: str,
    group: Group | None = None,
    amends: Artefact | None = None,
) -> None:
    """Part by part, so that other writers get their turn. Readers see the old one until the end."""
    place = {"collection": collection, "name": name, "group": group}
    from_bodies = StoredSummary.objects.filter(collection=collection, has_body=True).exists()
    # If a newer one has cleared this one away, or its group was deleted, nobody needs it.
    with suppress(IntegrityError):
        artefact = Artefact.objects.create(
            **place, version=SUMMARY_VERSION, recipe=recipe, from_bodies=from_bodies, amends=amends
        )
        for start in range(0, len(data), PART_SIZE):
            artefact.parts.create(data=data[start : start + PART_SIZE])
        with transaction.atomic():
            Artefact.objects.filter(pk=artefact.pk).update(size=len(data))
            Artefact.objects.filter(**place, pk__lt=artefact.pk).delete()


def loaded(artefact: Artefact | None, from_bytes: Callable[[Any], T], cache: Cache[T]) -> T:
    if artefact is None:
        raise NotReady

    def read() -> T:
        if (data := bytes_of(artefact)) is not None:
            return from_bytes(data)
        # It was replaced between our finding it and reading it.
        newer = artefacts_of(artefact.collection, artefact.group).filter(pk__gt=artefact.pk)
        return loaded(newer.filter(name=artefact.name).last(), from_bytes, cache)

    slot = artefact.collection_id, artefact.group_id, artefact.name
    return cache.get(slot, read, artefact.token)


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


def mapped(file: IO[bytes]) -> memoryview:
    """A look-up in it brings in only the pages that it touches."""
    content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if len(content) > LARGEST_HELD:
        with _mappings_lock:
            _large_mappings.add(content)
    return memoryview(content)


def let_go(**_: object) -> None:
    """Leave large files' pages to the system's cache, or in time a process would hold them all."""
    with _mappings_lock:
        for content in _large_mappings:
            content.madvise(mmap.MADV_DONTNEED)


class StoredCounts(NamedTuple):
    """Counts as they were last made in full, and what has changed since."""

    base: Artefact
    amendment: Artefact | None

    @property
    def recipe(self) -> str:
        return (self.amendment or self.base).recipe

    def load(self, counts: type[Counts], cache: Cache[Counts]) -> Counts:
        base = loaded(self.base, counts.from_bytes, cache)

        def amended(data: memoryview) -> Counts:
            _, (removed, added) = unpack(data)
            return base.amended(counts.from_bytes(removed.data), counts.from_bytes(added.data))

        return loaded(self.amendment, amended, cache) if self.amendment else base

    def amend(self, removed: Counts, added: Counts, recipe: str) -> None:
        """Both hold the whole change since the base, and so replace the last amendment."""
        base, parts = self.base, (np.frombuffer(c.to_bytes(), np.uint8) for c in (removed, added))
        name = f"{base.name} amendment"
        save_artefact(base.collection, name, pack(None, parts), recipe, base.group, amends=base)


def with_amendments(artefacts: Iterable[Artefact]) -> dict[str, StoredCounts]:
    artefacts = list(artefacts)
    amendments = {each.amends_id: each for each in artefacts}
    bases = (each for each in artefacts if not each.amends_id)
    return {base.name: StoredCounts(base, amendments.get(base.pk)) for base in bases}


@dataclass(frozen=True)
class Knowledge:
    """Looked up once for a request or a batch, and loaded only as far as it is used."""

    collection: Collection

    @cached_property
    def artefacts(self) -> dict[str, Artefact]:
        return {artefact.name: artefact for artefact in artefacts_of(self.collection)}

    @cached_property
    def counts(self) -> dict[str, StoredCounts]:
        return with_amendments(self.artefacts.values())

    @cached_property
    def tuning(self) -> Tuning | None:
        return self.collection.tunings.filter(is_active=True).first()

    @property
    def is_ready(self) -> bool:
        return STATISTICS in self.artefacts

    @cached_property
    def reads_bodies(self) -> bool:
        """Whether any count may come from a body, even that of a document deleted since."""
        holders = (
            StoredSummary.objects.filter(collection=self.collection, has_body=True),
            Artefact.objects.filter(collection=self.collection, from_bodies=True),
        )
        return any(rows.exists() for rows in holders)

    @property
    def alpha(self) -> float:
        return DEFAULT_ALPHA if not self.tuning or self.tuning.alpha is None else self.tuning.alpha

    @property
    def stored_statistics(self) -> StoredCounts:
        if not self.is_ready:
            raise NotReady
        return self.counts[STATISTICS]

    @property
    def statistics(self) -> CollectionStatistics:
        return self.stored_statistics.load(CollectionStatistics, _statistics)

    @property
    def hierarchy(self) -> HierarchyModel | None:
        stored = self.artefacts.get(HIERARCHY)
        return loaded(stored, HierarchyModel.from_bytes, _hierarchies) if stored else None

    @property
    def contrast(self) -> ContrastModel | None:
        if not (tuning := self.tuning) or not tuning.model_version:
            return None
        return _contrast_models.get(
            tuning.model_version, lambda: ContrastModel.from_bytes(bytes(tuning.model or b""))
        )

    @cached_property
    def background(self) -> Background:
        return Background(self.statistics, self.hierarchy, self.contrast)

    def recipe(self, settings: GroupSettings | None = None) -> str:
        """A hash of all that goes into a result, apart from members and amendments."""
        made_from: list[object] = [
            self.stored_statistics.base.recipe,
            (self.contrast or shipped_model()).version,
        ]
        if settings:
            method = METHODS[settings.method]
            hierarchy = self.artefacts.get(HIERARCHY) if method.needs else None
            made_from += [
                method.module.VERSION,
                settings.to_dict(),
                hierarchy.recipe if hierarchy else "",
            ]
        return recipe_of(*made_from)
