"""Keeping the index of expert search up with the papers. Phrases come first, and meaning later."""

import uuid
from datetime import timedelta
from itertools import groupby

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from corpus.documents import IMPORT_JOB
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, slow
from corpus.models import Authorship, Collection, Document, Job, State
from corpus.people.refresh import PEOPLE_JOB
from extraction.runs.recipes import lacking, recipe_of, unchanged
from extraction.runs.refresh import EXTRACTION_JOB
from groups.experts.encoders import encoder_version, load_encoder, store_encoder
from groups.models import PaperVector, PeopleStamp, StoredSegment
from groups.search.fetching import OFF, encoder_name
from groups.search.segment import INDEX_VERSION, SEGMENT_SIZE, Segment, encode_paper
from groups.store.refresh import PEERS_JOB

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
        after=[IMPORT_JOB, PEOPLE_JOB],
        link=reverse("experts", args=[collection.pk]),
    )


def papers_of(collection: Collection) -> QuerySet[Document]:
    """Only the papers of listed people are worth the work."""
    by_listed = Authorship.objects.filter(document=OuterRef("pk"), person__listed=True)
    return collection.documents.filter(Exists(by_listed)).order_by("pk")


def unencoded(collection: Collection) -> QuerySet[Document]:
    return lacking(papers_of(collection), PaperVector.objects.all(), encoder_version())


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


@slow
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
        after=[IMPORT_JOB, EXTRACTION_JOB, PEERS_JOB, INDEX_JOB],
        link=reverse("experts", args=[collection.pk]),
    )


def plan_encoding(job: Job, _: list[None]) -> list[Step]:
    ids = list(unencoded(job.collection).values_list("pk", flat=True))
    return [Step(encode_papers, ids, PAPERS_A_BATCH, Document), Step(index_vectors)] if ids else []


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


def index_vectors(job: Job, _: list[None]) -> None:
    refresh_index(job.collection, encode=False)
