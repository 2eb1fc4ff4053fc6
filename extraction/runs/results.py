"""Applying a run's method to documents, and storing what it finds."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from corpus.jobs.steps import Step
from corpus.models import Document, Job
from corpus.readers.record import Record
from extraction.engine.analysis import analyse_document
from extraction.engine.document import Document as Text
from extraction.methods import DEFAULT_METHOD, Keyphrase
from extraction.models import Result, Run
from extraction.runs.analyses import analysis_recipe, analysis_row, store_analyses, unanalysed
from extraction.runs.phrases import index_results
from extraction.runs.recipes import (
    Extractor,
    batch_size_for,
    extractor_of,
    lacking,
    settings_of,
    unchanged,
)

UPDATED_FIELDS = ["digest", "recipe", "language", "notice", "provenance", "keyphrases"]


def stored_form(keyphrase: Keyphrase) -> dict[str, Any]:
    """Without the spans, which pages find again in the text that they show."""
    fields = keyphrase.to_dict()
    fields["count"] = len(fields.pop("spans"))
    return fields


def result_for(run: Run, extractor: Extractor, document: Document, text: Record | Text) -> Result:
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
        text = Text(document.as_record(), settings.language, settings.stop_phrases)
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
