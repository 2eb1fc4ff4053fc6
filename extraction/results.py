"""What is stored about each document: its analysis, its result in each run, and its phrases.

A document is analysed once, and whatever ranks members among peers reads that. The index behind
the phrase pages says which documents the default run gives each keyphrase.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from common.batches import in_batches
from corpus.jobs.steps import Step, slow
from corpus.models import Collection, Document, Job
from corpus.readers.record import Record
from extraction.methods import DEFAULT_METHOD, Keyphrase
from extraction.models import Phrase, PhraseUse, Result, Run, StoredAnalysis
from extraction.ranker.analysis import ANALYSIS_VERSION, Analysis, analyse, analyse_document
from extraction.ranker.scores import ScoredDocument
from extraction.recipes import (
    Extractor,
    batch_size_for,
    extractor_of,
    lacking,
    recipe_of,
    settings_of,
    stop_phrases_of,
    unchanged,
)
from extraction.text.document import ParsedDocument


def analysis_recipe(collection: Collection) -> str:
    return recipe_of(ANALYSIS_VERSION, stop_phrases_of(collection))


def stored_analyses(
    collection: Collection, documents: QuerySet[Document] | None = None
) -> Iterator[tuple[int, Analysis]]:
    """Document ids with their analyses. Those that a worker has not reached yet are left out."""
    stored = StoredAnalysis.objects.filter(
        document__in=collection.documents.all() if documents is None else documents,
        recipe=analysis_recipe(collection),
    )
    for document_id, data in stored.order_by("pk").values_list("pk", "data").iterator(100):
        yield document_id, Analysis.from_bytes(bytes(data))


def analysis_of(document: Document) -> Analysis:
    """The stored analysis or, until a worker has made it, a fresh one."""
    collection = document.collection
    stored = StoredAnalysis.objects.filter(
        document=document, digest=document.digest, recipe=analysis_recipe(collection)
    ).first()
    if stored:
        return Analysis.from_bytes(bytes(stored.data))
    return analyse(document.as_record(), stop_phrases=stop_phrases_of(collection))


def unanalysed(collection: Collection, documents: QuerySet[Document]) -> QuerySet[Document]:
    return lacking(documents, StoredAnalysis.objects.all(), analysis_recipe(collection))


def analyse_the_rest(job: Job, _: list[None]) -> list[Step]:
    """The ranker's run has analysed, on its way, the documents that it came to."""
    stale = unanalysed(job.collection, job.collection.documents.all())
    ids = list(stale.values_list("pk", flat=True))
    return [Step(analyse_documents, ids, batch_size_for(stale), Document)]


def analyse_documents(job: Job, document_ids: list[int]) -> None:
    documents = list(Document.objects.filter(pk__in=document_ids))
    stop_phrases, recipe = stop_phrases_of(job.collection), analysis_recipe(job.collection)
    rows = [
        analysis_row(document, analyse(document.as_record(), stop_phrases=stop_phrases), recipe)
        for document in documents
    ]
    with unchanged(documents) as current:
        store_analyses([row for row in rows if row.document_id in current])


def analysis_row(document: Document, analysis: Analysis, recipe: str) -> StoredAnalysis:
    return StoredAnalysis(
        document=document,
        digest=document.digest,
        recipe=recipe,
        language=analysis.language,
        data=analysis.to_bytes(),
    )


def store_analyses(rows: list[StoredAnalysis]) -> None:
    StoredAnalysis.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=["digest", "recipe", "language", "data"],
    )


LONGEST_KEY = 300
# A run may return every candidate, but only the first few say what a document is about.
INDEXED = 15
ROWS_A_WRITE = 2000


def index_results(collection_id: int, results: Sequence[Result]) -> None:
    PhraseUse.objects.filter(document__in=[result.document_id for result in results]).delete()
    PhraseUse.objects.bulk_create(
        PhraseUse(
            collection_id=collection_id,
            document_id=result.document_id,
            key=key,
            spelling=found["phrase"][:LONGEST_KEY],
            score=found["score"],
        )
        for result in results
        for key, found in {k["key"]: k for k in reversed(result.keyphrases[:INDEXED])}.items()
        if len(key) <= LONGEST_KEY
    )


def index_documents(job: Job, document_ids: list[int]) -> None:
    """After another run has become the default."""
    with unchanged(list(Document.objects.filter(pk__in=document_ids).only("digest"))) as current:
        PhraseUse.objects.filter(document__in=current).delete()
        results = Result.objects.filter(run__is_default=True, document__in=current)
        index_results(job.collection_id, list(results))


@slow
def count_phrases(job: Job, _: list[None]) -> None:
    """Writes only what has changed, which after one more document is a few rows."""
    uses = PhraseUse.objects.filter(collection=job.collection).values("key")
    counts = dict(uses.annotate(n=Count("key")).filter(n__gt=1).values_list("key", "n"))
    phrases = Phrase.objects.filter(collection=job.collection)
    stored = dict(phrases.order_by().values_list("key", "documents"))
    changed = sorted(key for key in counts | stored if counts.get(key) != stored.get(key))
    for keys in in_batches(changed, ROWS_A_WRITE):
        spelt = uses.filter(key__in=keys).values("key", "spelling").annotate(n=Count("pk"))
        commonest = {row["key"]: row["spelling"] for row in spelt.order_by("n", "spelling")}
        with transaction.atomic():
            phrases.filter(key__in=keys).delete()
            Phrase.objects.bulk_create(
                Phrase(collection=job.collection, key=key, spelling=spelling, documents=counts[key])
                for key, spelling in commonest.items()
                if key in counts
            )


UPDATED_FIELDS = ["digest", "recipe", "language", "notice", "provenance", "keyphrases"]


def stored_form(keyphrase: Keyphrase) -> dict[str, Any]:
    """Without the spans, which pages find again in the text that they show."""
    fields = keyphrase.to_dict()
    fields["count"] = len(fields.pop("spans"))
    return fields


def result_for(
    run: Run, extractor: Extractor, document: Document, text: Record | ParsedDocument
) -> Result:
    found = extractor.extract(text)
    provenance = asdict(found.provenance)
    provenance["settings"]["stop_phrases"] = len(provenance["settings"]["stop_phrases"])
    return Result(
        run=run,
        document=document,
        digest=document.digest,
        recipe=extractor.recipe,
        language=found.language,
        notice=found.notice,
        provenance=provenance,
        keyphrases=[stored_form(keyphrase) for keyphrase in found.keyphrases],
    )


def ranking_step(run: Run, documents: QuerySet[Document]) -> Step:
    stale = lacking(documents, run.results.all(), extractor_of(run).recipe)
    items = [[pk, run.pk] for pk in stale.values_list("pk", flat=True)]
    return Step(rank_documents, items, batch_size_for(stale), Document)


def to_analyse(run: Run, documents: list[Document]) -> set[int]:
    """The ranker does most of an analysis's work, unless its run was given a language."""
    if run.method != DEFAULT_METHOD or settings_of(run).language:
        return set()
    among = Document.objects.filter(pk__in=[document.pk for document in documents])
    return set(unanalysed(run.collection, among).values_list("pk", flat=True))


def rank_documents(job: Job, items: Sequence[Sequence[int]]) -> None:
    """Each item is a document's id and the run's, which is the same for all."""
    run = Run.objects.filter(pk=items[0][1]).first()
    if not run:
        return
    documents = list(Document.objects.filter(pk__in=[item[0] for item in items]))
    extractor, settings = extractor_of(run), settings_of(run)
    wanted, recipe = to_analyse(run, documents), analysis_recipe(run.collection)
    results, analyses = [], []
    for document in documents:
        text = ScoredDocument(document.as_record(), settings.language, settings.stop_phrases)
        results.append(result_for(run, extractor, document, text))
        if document.pk in wanted:
            analyses.append(analysis_row(document, analyse_document(text), recipe))
    with unchanged(documents) as current:
        store_analyses([row for row in analyses if row.document_id in current])
        results = [result for result in results if result.document_id in current]
        Result.objects.bulk_create(
            results,
            update_conflicts=True,
            unique_fields=["run", "document"],
            update_fields=UPDATED_FIELDS,
        )
        if Run.objects.filter(pk=run.pk, is_default=True).exists():
            index_results(run.collection_id, results)
