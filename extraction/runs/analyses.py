"""Each document is analysed once. Whatever ranks members among peers reads what is stored here."""

from collections.abc import Iterator

from django.db.models import QuerySet

from corpus.jobs.steps import Step
from corpus.models import Collection, Document, Job
from extraction.engine.analysis import ANALYSIS_VERSION, Analysis, analyse
from extraction.models import StoredAnalysis
from extraction.runs.recipes import batch_size_for, lacking, recipe_of, stop_phrases_of, unchanged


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
