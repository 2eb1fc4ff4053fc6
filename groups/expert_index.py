"""The stored index of expert search, kept up with the papers: phrases first, meaning later.

A worker fetches and stores the sentence encoder. Each process reads it, the index and the
authorships once, and again when they change.
"""

import uuid
from collections.abc import Mapping
from datetime import timedelta
from itertools import chain, groupby
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from common.caches import Cache
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, report_progress, step
from corpus.models import Authorship, Collection, Document, Job, State
from corpus.pipeline import IMPORT_JOB, PEOPLE
from extraction.recipes import lacking, recipe_of, unchanged
from extraction.results import KEYPHRASES
from groups.members import Scope
from groups.models import PaperVector, PeopleStamp, StoredEncoder, StoredSegment
from groups.refresh import PEERS_JOB
from groups.search.encoder import (
    OFF,
    Encoder,
    encoder_name,
    fetch_encoder,
    pack_encoder,
    version_of,
)
from groups.search.index import (
    INDEX_VERSION,
    SEGMENT_SIZE,
    Encodes,
    PaperIndex,
    Segment,
    encode_paper,
)
from groups.search.people import Authors


class LoadedIndex(NamedTuple):
    papers: PaperIndex
    authors: Authors
    segments: Mapping[str, Segment]
    """By their recipe, so that an edit costs the reading of just one."""


_encoder = Cache[Encodes](1)
_indexes = Cache[LoadedIndex](8)


def encoder_version() -> str:
    """Empty until the encoder has been fetched."""
    stored = StoredEncoder.objects.filter(name=encoder_name())
    return stored.values_list("version", flat=True).first() or ""


def load_encoder(version: str) -> Encodes:
    def load() -> Encodes:
        return Encoder.from_bytes(StoredEncoder.objects.filter(version=version)[0].data)

    return _encoder.get(version, load)


def store_encoder(job: Job) -> None:
    name = encoder_name()
    packed = pack_encoder(fetch_encoder(name, lambda *done: report_progress(job, *done)))
    # A model that cannot run should fail this job once, rather than fail on every paper.
    Encoder.from_bytes(packed).encode(name)
    fields = {"version": version_of(packed), "data": packed}
    StoredEncoder.objects.defer("data").get_or_create(name=name, defaults=fields)


def segments_of(collection: Collection) -> QuerySet[StoredSegment]:
    stored = StoredSegment.objects.filter(collection=collection, version=INDEX_VERSION)
    return stored.order_by("number")


def load_index(collection: Collection) -> tuple[PaperIndex, Authors]:
    stored = segments_of(collection)
    recipes = list(stored.values_list("recipe", flat=True))
    stamp = PeopleStamp.objects.filter(collection=collection).values_list("token").first()

    def load(earlier: LoadedIndex | None) -> LoadedIndex:
        found = dict(earlier.segments) if earlier else {}
        new = stored.exclude(recipe__in=list(found)).values_list("recipe", "data")
        found |= {recipe: Segment.from_bytes(data) for recipe, data in new.iterator(4)}
        segments = {recipe: found[recipe] for recipe in recipes if recipe in found}
        papers = PaperIndex(tuple(segments.values()))
        return LoadedIndex(papers, _authors(collection, papers), MappingProxyType(segments))

    # The time of creation guards against an id that a restored database uses again.
    index = _indexes.renewed((collection.pk, collection.created_at), load, (recipes, stamp))
    return index.papers, index.authors


def _authors(collection: Collection, index: PaperIndex) -> Authors:
    listed = Authorship.objects.owned().filter(person__collection=collection, person__listed=True)
    pairs = listed.values_list("person", "document").iterator(10_000)
    return Authors.of(np.fromiter(chain.from_iterable(pairs), np.int64), index)


INDEX_JOB = "expert index"
FETCH_JOB = "encoder"
ENCODING_JOB = "encoding"
PAPERS_A_BATCH = 12
# On a machine with no network, each import would otherwise leave one more failed job.
PAUSE_AFTER_FAILURE = timedelta(days=1)


def on_people_changed(collection: Collection) -> None:
    PeopleStamp.objects.update_or_create(collection=collection, defaults={"token": uuid.uuid4()})
    refresh_index(collection)


def refresh_index(collection: Collection, encode: bool = True) -> Job:
    return start_job(
        collection,
        "Index papers for expert search",
        plan_index,
        {"encode": encode},
        key=INDEX_JOB,
        after=[IMPORT_JOB, PEOPLE],
        link=reverse("experts", args=[collection.pk]),
    )


def papers_of(collection: Collection) -> QuerySet[Document]:
    """Only the papers of listed people are worth the work."""
    by_listed = Authorship.objects.filter(document=OuterRef("pk"), person__listed=True)
    return collection.documents.filter(Exists(by_listed)).order_by("pk")


def unencoded(collection: Collection) -> QuerySet[Document]:
    return lacking(papers_of(collection), PaperVector.objects.all(), encoder_version())


@step("experts.plan")
def plan_index(job: Job, _: list[None]) -> list[Step]:
    states = papers_of(job.collection).values_list(
        "pk", "digest", "vector__digest", "vector__recipe"
    )
    version = encoder_version()
    wanted = {
        number: recipe_of(INDEX_VERSION, version, list(rows))
        for number, rows in groupby(states.iterator(), lambda row: row[0] // SEGMENT_SIZE)
    }
    stored = StoredSegment.objects.filter(collection=job.collection)
    stored.exclude(number__in=wanted).delete()
    stale = sorted(wanted.items() - set(stored.values_list("number", "recipe")))
    if job.params["encode"] and encoder_name() != OFF and unencoded(job.collection).exists():
        (start_encoding if version else start_fetching)(job.collection)
    return [Step(build_segments, stale)]


@step("experts.build_segments")
def build_segments(job: Job, items: list[tuple[int, str]]) -> None:
    version = encoder_version()
    for number, recipe in items:
        first = number * SEGMENT_SIZE
        documents = papers_of(job.collection).filter(pk__range=(first, first + SEGMENT_SIZE - 1))
        if not (papers := list(documents.only("digest", "title", "abstract", "body"))):
            continue
        ids = [paper.pk for paper in papers]
        vectors = PaperVector.objects.filter(pk__in=ids, recipe=version)
        current = {(vector.pk, vector.digest): bytes(vector.data) for vector in vectors}
        encoded = [current.get((paper.pk, paper.digest), b"") for paper in papers]
        data = Segment.of(ids, papers, encoded, version).to_bytes()
        StoredSegment.objects.defer("data").update_or_create(
            collection=job.collection,
            number=number,
            defaults={"version": INDEX_VERSION, "recipe": recipe, "data": data},
        )


def start_fetching(collection: Collection) -> None:
    recent = collection.jobs.filter(created_at__gt=timezone.now() - PAUSE_AFTER_FAILURE)
    params = {"encoder": encoder_name()}
    if not recent.filter(key=FETCH_JOB, params=params).exclude(state=State.DONE).exists():
        link = reverse("experts", args=[collection.pk])
        start_job(collection, "Fetch the sentence encoder", fetch, params, key=FETCH_JOB, link=link)


@step("experts.fetch_encoder", slow=True)
def fetch(job: Job, _: list[None]) -> None:
    if not encoder_version():
        store_encoder(job)
    start_encoding(job.collection)


def start_encoding(collection: Collection) -> None:
    """It takes far longer than the work that profiles and keyphrases wait for, so it goes last."""
    start_job(
        collection,
        "Read papers for their meaning",
        plan_encoding,
        key=ENCODING_JOB,
        after=[IMPORT_JOB, KEYPHRASES, PEERS_JOB, INDEX_JOB],
        link=reverse("experts", args=[collection.pk]),
    )


@step("experts.plan_encoding")
def plan_encoding(job: Job, _: list[None]) -> list[Step]:
    ids = list(unencoded(job.collection).values_list("pk", flat=True))
    return [Step(encode_papers, ids, PAPERS_A_BATCH, Document), Step(index_vectors)] if ids else []


@step("experts.encode")
def encode_papers(job: Job, document_ids: list[int]) -> None:
    if not (version := encoder_version()):
        # The encoder was turned off, or changed, since the job began.
        return
    encoder, papers = load_encoder(version), list(Document.objects.filter(pk__in=document_ids))
    vectors = [
        PaperVector(document=p, digest=p.digest, recipe=version, data=encode_paper(p, encoder))
        for p in papers
    ]
    with unchanged(papers) as current:
        PaperVector.objects.bulk_create(
            [vector for vector in vectors if vector.document_id in current],
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=["digest", "recipe", "data"],
        )


@step("experts.index_vectors")
def index_vectors(job: Job, _: list[None]) -> None:
    refresh_index(job.collection, encode=False)


QUIET = timedelta(hours=1)


class IndexStatus(NamedTuple):
    is_indexed: bool
    by_meaning: bool
    is_off: bool = False
    job: Job | None = None


def status_of(scope: Scope) -> IndexStatus:
    index, _ = load_index(scope.collection)
    version = encoder_version()
    status = IndexStatus(bool(len(index.ids)), bool(version) and index.is_encoded_by(version))
    if status.by_meaning or scope.public:
        return status
    is_off = status.is_indexed and encoder_name() == OFF
    return status._replace(is_off=is_off, job=None if is_off else _job(scope))


def _job(scope: Scope) -> Job | None:
    """A member's visit starts the work if an upgrade or a new encoder has left it undone."""
    jobs = scope.collection.jobs.filter(key__in=[PEOPLE, INDEX_JOB, FETCH_JOB, ENCODING_JOB])
    if active := jobs.active().last():
        return active
    if not jobs.filter(created_at__gt=timezone.now() - QUIET).exists() and scope.members().exists():
        return refresh_index(scope.collection)
    last = jobs.filter(key__in=[FETCH_JOB, ENCODING_JOB]).first()
    return last if last and last.state != State.DONE else None
