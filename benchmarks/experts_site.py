"""A throwaway site for `benchmarks.experts`, with only the jobs that expert search needs."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator

from corpus.readers.record import Record
from groups.search.encoder import version_of
from groups.search.fetching import DEFAULT_ENCODER, OFF
from kpsite.boot import open_database

Search = Callable[[str], object]


def search_pages(
    papers: list[Record], encoder: bytes, vector_of: Callable[[int], bytes]
) -> Iterator[tuple[str, Search]]:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(KPSITE_HOME=home, KPSITE_ENCODER=OFF)
        os.environ.pop("DATABASE_URL", None)
        open_database()
        yield from _pages(papers, encoder, vector_of)


def _pages(
    papers: list[Record], encoder: bytes, vector_of: Callable[[int], bytes]
) -> Iterator[tuple[str, Search]]:
    from django.test import Client

    from corpus import events
    from corpus.documents import add_records
    from corpus.jobs.working import work_until_idle
    from corpus.models import Collection, User
    from corpus.people import refresh
    from groups.experts import indexing
    from groups.models import PaperVector, StoredEncoder

    events.documents_changed.subscribers = [refresh.on_documents_changed]
    events.people_changed.subscribers = [indexing.on_people_changed]
    collection, client = Collection.objects.create(name="acl"), Client(SERVER_NAME="localhost")
    documents = add_records(collection, papers)
    started = time.perf_counter()
    work_until_idle()
    seconds = time.perf_counter() - started
    print(f"{collection.people.count():,} people found and their papers indexed in {seconds:.1f} s")
    user = User.objects.create_superuser("reader")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def search(text: str) -> None:
        page = client.get(f"/collections/{collection.pk}/experts/", {"q": text})
        assert page.status_code == 200

    yield "phrases only", search
    os.environ["KPSITE_ENCODER"], version = DEFAULT_ENCODER, version_of(encoder)
    StoredEncoder.objects.create(name=DEFAULT_ENCODER, version=version, data=encoder)
    PaperVector.objects.bulk_create(
        PaperVector(document=each, digest=each.digest, recipe=version, data=vector_of(each.pk))
        for each in documents
    )
    indexing.refresh_index(collection)
    work_until_idle()
    yield "with meaning", search
