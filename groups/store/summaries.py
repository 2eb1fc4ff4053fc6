"""Each analysed document is summarised once. Ranking among peers reads nothing else."""

from django.db.models import F

from corpus.jobs.steps import Step
from corpus.models import Collection, Document, Job
from extraction.runs.analyses import analysis_recipe, stored_analyses
from extraction.runs.recipes import batch_size_for, lacking, recipe_of, unchanged
from groups.engine.summary import SUMMARY_VERSION, summarise
from groups.models import StoredSummary

# 40 bits: the database can add up the marks of millions of documents.
MARK_DIGITS = 10
UPDATED_FIELDS = ["digest", "recipe", "version", "mark", "has_text", "has_body", "data"]


def summary_recipe(collection: Collection) -> str:
    return recipe_of(SUMMARY_VERSION, analysis_recipe(collection))


def summary_step(collection: Collection) -> Step:
    analysed = collection.documents.filter(
        analysis__digest=F("digest"), analysis__recipe=analysis_recipe(collection)
    )
    stale = lacking(analysed, StoredSummary.objects.all(), summary_recipe(collection))
    ids = list(stale.values_list("pk", flat=True))
    return Step(summarise_documents, ids, batch_size_for(stale), Document)


def summarise_documents(job: Job, document_ids: list[int]) -> None:
    analysed = Document.objects.filter(pk__in=document_ids, analysis__digest=F("digest"))
    documents, recipe = analysed.in_bulk(), summary_recipe(job.collection)
    rows = []
    for pk, analysis in stored_analyses(job.collection, analysed.filter(pk__in=documents)):
        document = documents[pk]
        summary = summarise(analysis, document.author_names)
        rows.append(
            StoredSummary(
                document=document,
                collection=job.collection,
                digest=document.digest,
                recipe=recipe,
                version=SUMMARY_VERSION,
                mark=int(recipe_of(pk, document.digest, recipe)[:MARK_DIGITS], 16),
                has_text=bool(summary.keys),
                has_body=bool(document.body),
                data=summary.to_bytes(),
            )
        )
    with unchanged(list(documents.values())) as current:
        StoredSummary.objects.bulk_create(
            [row for row in rows if row.document_id in current],
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=UPDATED_FIELDS,
        )
