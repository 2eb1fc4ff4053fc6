"""The stored index of expert search, kept up with the papers: phrases first, meaning later.

A worker fetches and stores the sentence encoder. Each process reads it, the index and the
authorships once, and again when they change.
"""

import uuid
from collections.abc import Mapping
from datetime import timedelta
from itertools import chain, groupby
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from common.caches import Cache
from corpus.jobs.steps import Step, report_progress, step
from corpus.models import Authorship, Collection, Document, Job, State
from corpus.pipeline import pending
from extraction.recipes import lacking, recipe_of, unchanged
from groups.members import Scope
from groups.models import PaperVector, PeopleStamp, StoredEncoder, StoredSegment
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
    PaperTerms,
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


# The names of its products.
EXPERT_INDEX = "expert index"
ENCODER = "encoder"
PAPER_VECTORS = "encoding"
PAPERS_A_BATCH = 12
# On a machine with no network, each change would otherwise leave one more failed job.
PAUSE_AFTER_FAILURE = timedelta(days=1)


def stamp_people(collection: Collection) -> None:
    PeopleStamp.objects.update_or_create(collection=collection, defaults={"token": uuid.uuid4()})


def papers_of(collection: Collection) -> QuerySet[Document]:
    """Only the papers of listed people are worth the work."""
    by_listed = Authorship.objects.filter(document=OuterRef("pk"), person__listed=True)
    return collection.documents.filter(Exists(by_listed)).order_by("pk")


def has_papers(collection: Collection) -> bool:
    """Or had, when it was last indexed."""
    stored = StoredSegment.objects.filter(collection=collection)
    return stored.exists() or collection.people.listed().exists()


def outdated_segments(collection: Collection) -> list[Step]:
    states = papers_of(collection).values_list("pk", "digest", "vector__digest", "vector__recipe")
    version = encoder_version()
    wanted = {
        number: recipe_of(INDEX_VERSION, version, list(rows))
        for number, rows in groupby(states.iterator(), lambda row: row[0] // SEGMENT_SIZE)
    }
    stored = StoredSegment.objects.filter(collection=collection)
    stored.exclude(number__in=wanted).delete()
    stale = sorted(wanted.items() - set(stored.values_list("number", "recipe")))
    return [Step(build_segments, stale)]


@step("experts.build_segments")
def build_segments(job: Job, items: list[tuple[int, str]]) -> None:
    version = encoder_version()
    for number, recipe in items:
        first = number * SEGMENT_SIZE
        documents = papers_of(job.collection).filter(pk__range=(first, first + SEGMENT_SIZE - 1))
        place: dict[str, Any] = {"collection": job.collection, "number": number}
        if not (papers := terms_of(documents, segments_of(job.collection).filter(**place).first())):
            continue
        ids, digests = zip(*papers, strict=True)
        vectors = PaperVector.objects.filter(pk__in=ids, recipe=version)
        current = {(vector.pk, vector.digest): bytes(vector.data) for vector in vectors}
        encoded = [current.get(state, b"") for state in papers]
        data = Segment.of(ids, list(papers.values()), encoded, version).to_bytes()
        fields = {"version": INDEX_VERSION, "recipe": recipe, "digests": digests, "data": data}
        StoredSegment.objects.defer("data").update_or_create(**place, defaults=fields)


def terms_of(
    documents: QuerySet[Document], earlier: StoredSegment | None
) -> dict[tuple[int, str], PaperTerms]:
    """By id and digest, in order. Only the texts that the earlier segment lacks are read."""
    known = {}
    if earlier and earlier.digests:
        segment = Segment.from_bytes(earlier.data)
        states = zip(segment.ids.tolist(), earlier.digests, strict=True)
        known = dict(zip(states, segment.papers(), strict=True))
    found = {each: known[each] for each in documents.values_list("pk", "digest") if each in known}
    new = documents.exclude(pk__in=[pk for pk, _ in found])
    for paper in new.only("digest", "title", "abstract", "body"):
        found[paper.pk, paper.digest] = PaperTerms.of(paper)
    return dict(sorted(found.items()))


def lacks_encoder(collection: Collection) -> bool:
    if encoder_name() == OFF or encoder_version() or not papers_of(collection).exists():
        return False
    recent = collection.jobs.filter(
        key=ENCODER, created_at__gt=timezone.now() - PAUSE_AFTER_FAILURE
    )
    tried = recent.exclude(state=State.DONE).values_list("params", flat=True)
    return not any(params.get("version", "").endswith(encoder_name()) for params in tried)


@step("experts.fetch_encoder", slow=True)
def fetch(job: Job, _: list[None]) -> None:
    if encoder_name() != OFF and not encoder_version():
        store_encoder(job)


def unencoded_papers(collection: Collection) -> list[Step]:
    stale = lacking(papers_of(collection), PaperVector.objects.all(), encoder_version())
    return [Step(encode_papers, list(stale.values_list("pk", flat=True)), PAPERS_A_BATCH, Document)]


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


class IndexStatus(NamedTuple):
    is_indexed: bool
    by_meaning: bool
    is_off: bool
    is_behind: bool
    """The index of phrases has yet to take in a change."""
    job: Job | None


def status_of(scope: Scope) -> IndexStatus:
    index, _ = load_index(scope.collection)
    version, is_indexed = encoder_version(), bool(len(index.ids))
    by_meaning = bool(version) and index.is_encoded_by(version)
    is_off = not scope.public and encoder_name() == OFF
    job = pending(scope.collection, EXPERT_INDEX)
    is_behind = bool(job and job.is_active)
    if not is_behind and is_indexed:
        job = None if by_meaning or is_off else pending(scope.collection, PAPER_VECTORS)
    return IndexStatus(is_indexed, by_meaning, is_off, is_behind, None if scope.public else job)
