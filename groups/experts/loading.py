"""A collection's index and authorships, read once by each process and again when they change."""

from dataclasses import dataclass, field
from itertools import chain
from threading import Lock

import numpy as np
from django.db.models import QuerySet

from corpus.models import Authorship, Collection
from groups.models import PeopleStamp, StoredSegment
from groups.search.index import PaperIndex
from groups.search.ranking import Authors
from groups.search.segment import INDEX_VERSION, Segment
from groups.store.memory import remembered


@dataclass
class Shelf:
    """Segments by their recipe, so that an edit costs the reading of just one."""

    segments: dict[str, Segment] = field(default_factory=dict)
    state: object = None
    loaded: tuple[PaperIndex, Authors] | None = None
    lock: Lock = field(default_factory=Lock)


def segments_of(collection: Collection) -> QuerySet[StoredSegment]:
    stored = StoredSegment.objects.filter(collection=collection, version=INDEX_VERSION)
    return stored.order_by("number")


def load_index(collection: Collection) -> tuple[PaperIndex, Authors]:
    stored = segments_of(collection)
    recipes = list(stored.values_list("recipe", flat=True))
    stamp = PeopleStamp.objects.filter(collection=collection).values_list("token").first()
    shelf = remembered(("experts", collection.pk), Shelf, collection.created_at)
    with shelf.lock:
        if not shelf.loaded or shelf.state != (recipes, stamp):
            new = stored.exclude(recipe__in=list(shelf.segments)).values_list("recipe", "data")
            found = shelf.segments | {r: Segment.from_bytes(data) for r, data in new.iterator(4)}
            shelf.segments = {recipe: found[recipe] for recipe in recipes if recipe in found}
            index = PaperIndex(list(shelf.segments.values()))
            shelf.state, shelf.loaded = (recipes, stamp), (index, _authors(collection, index))
        return shelf.loaded


def _authors(collection: Collection, index: PaperIndex) -> Authors:
    listed = Authorship.objects.owned().filter(person__collection=collection, person__listed=True)
    pairs = listed.values_list("person", "document").iterator(10_000)
    return Authors.of(np.fromiter(chain.from_iterable(pairs), np.int64), index)
