"""The site's collections. Each input is imported once at each size, when a row first needs it."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from benchmarks.speed.case import Use
from benchmarks.speed.timing import Timing, expect
from corpus.models import Collection

IMPORTED: dict[Use, Collection] = {}


def address(name: str, pk: int, **query: Any) -> str:
    return f"{reverse(name, args=[pk])}?{urlencode(query, doseq=True)}"


def new_collection(use: Use) -> Collection:
    return Collection.objects.get(pk=use.site.post("/collections", name=use.input.noun)["id"])


def expect_documents(collection: Collection, use: Use) -> None:
    stored, count = collection.documents.count(), use.documents
    # Real catalogues list a few entries twice.
    expect(0.95 * count <= stored <= count, f"{stored} of {count} documents were stored")


def time_import(use: Use) -> Timing:
    site, collection = use.site, new_collection(use)
    files = {"files": (use.file.name, use.file.read_bytes())}

    def upload() -> None:
        begun = site.call("POST", f"/collections/{collection.pk}/imports", files=files).json()
        site.finish_jobs()
        site.post(f"/imports/{begun['id']}/confirm")

    timing = site.time_jobs(upload)
    expect_documents(collection, use)
    IMPORTED.setdefault(use, collection)
    return timing


def collection_of(use: Use) -> Collection:
    if use not in IMPORTED:
        time_import(use)
    return IMPORTED[use]


def api_of(use: Use) -> str:
    return f"/collections/{collection_of(use).pk}"


def page_of(use: Use, name: str, **query: Any) -> str:
    return address(name, collection_of(use).pk, **query)


@cache
def documents_of(use: Use) -> list[int]:
    return list(collection_of(use).documents.order_by("pk").values_list("pk", flat=True))
