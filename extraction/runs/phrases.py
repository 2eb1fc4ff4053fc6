"""The index behind the phrase pages: which documents the default run gives each keyphrase."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Count

from corpus.batches import in_batches
from corpus.jobs.steps import slow
from corpus.models import Document, Job
from extraction.models import Phrase, PhraseUse, Result
from extraction.runs.recipes import unchanged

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
