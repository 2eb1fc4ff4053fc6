"""Applying a run's method to documents, and storing what it finds."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from corpus.jobs.steps import Step
from corpus.models import Document, Job
from extraction.methods import Keyphrase
from extraction.models import Result, Run
from extraction.runs.phrases import index_results
from extraction.runs.recipes import (
    Extractor,
    batch_size_for,
    extractor_of,
    lacking,
    unchanged,
)

UPDATED_FIELDS = ["digest", "recipe", "language", "notice", "provenance", "keyphrases"]


def stored_form(keyphrase: Keyphrase) -> dict[str, Any]:
    """Without the spans, which pages find again in the text that they show."""
    fields = keyphrase.to_dict()
    fields["count"] = len(fields.pop("spans"))
    return fields


def result_for(run: Run, extractor: Extractor, document: Document) -> Result:
    found = extractor.extract(document.as_record())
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


def rank_documents(job: Job, items: Sequence[Sequence[int]]) -> None:
    """Each item is a document's id and the run's, which is the same for all."""
    run = Run.objects.filter(pk=items[0][1]).first()
    if not run:
        return
    documents = list(Document.objects.filter(pk__in=[item[0] for item in items]))
    extractor = extractor_of(run)
    results = [result_for(run, extractor, document) for document in documents]
    with unchanged(documents) as current:
        results = [result for result in results if result.document_id in current]
        Result.objects.bulk_create(
            results,
            update_conflicts=True,
            unique_fields=["run", "document"],
            update_fields=UPDATED_FIELDS,
        )
        if Run.objects.filter(pk=run.pk, is_default=True).exists():
            index_results(run.collection_id, results)
