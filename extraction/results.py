"""What is stored about each document: its analysis, its result in each run, and its phrases.

A document is analysed once, and whatever ranks members among peers reads that. The index behind
the phrase pages says which documents each run gives each keyphrase.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from hashlib import blake2b
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from common.batches import in_batches
from corpus.jobs.steps import Step, step
from corpus.models import Collection, Document, Job
from corpus.readers.record import Record
from extraction.methods import DEFAULT_METHOD, Keyphrase
from extraction.models import Phrase, PhraseUse, Result, Run, StoredAnalysis
from extraction.ranker.analysis import Analysis, analyse, analyse_document
from extraction.ranker.scores import ScoredDocument
from extraction.recipes import (
    LARGEST_BATCH,
    Extractor,
    analysis_recipe,
    batch_size_for,
    extractor_of,
    lacking,
    settings_of,
    stop_phrases_of,
    unchanged,
)
from extraction.stop_phrases import unapplied_stop_phrases
from extraction.text.document import ParsedDocument

# The product that holds the default run's results, the phrase pages and the analyses.
KEYPHRASES = "extraction"
# The product that holds every other run's results.
OTHER_RUNS = "runs"
# An input: these learned runs were the default, until an upgrade outdated their models.
DISPLACED_RUNS = "displaced runs"


def stored_analyses(
    collection: Collection, documents: QuerySet[Document] | None = None
) -> Iterator[tuple[int, Analysis]]:
    """Document ids with their analyses. Those that a worker has not reached yet are left out."""
    stored = StoredAnalysis.objects.filter(
        document__in=collection.documents.all() if documents is None else documents,
        recipe=analysis_recipe(),
    )
    for document_id, data in stored.order_by("pk").values_list("pk", "data").iterator(100):
        yield document_id, Analysis.from_bytes(bytes(data))


def analysis_of(document: Document) -> Analysis:
    """The stored analysis or, until a worker has made it, a fresh one."""
    collection = document.collection
    stored = StoredAnalysis.objects.filter(
        document=document, digest=document.digest, recipe=analysis_recipe()
    ).first()
    analysis = Analysis.from_bytes(bytes(stored.data)) if stored else None
    if analysis and not unapplied_stop_phrases(collection).may_be_in(analysis):
        return analysis
    return analyse(document.as_record(), stop_phrases=stop_phrases_of(collection))


def unanalysed(documents: QuerySet[Document]) -> QuerySet[Document]:
    return lacking(documents, StoredAnalysis.objects.all(), analysis_recipe())


@contextmanager
def still_current(collection: Collection, documents: Sequence[Document]) -> Iterator[set[int]]:
    """As `unchanged`, but none is if the stop phrases have changed since `collection` was read."""
    with unchanged(documents) as current:
        same = Collection.objects.filter(pk=collection.pk, stop_phrases=collection.stop_phrases)
        yield current if same.exists() else set()


@step("analyses.build")
def analyse_documents(job: Job, document_ids: list[int]) -> None:
    documents = list(Document.objects.filter(pk__in=document_ids))
    stop_phrases = stop_phrases_of(job.collection)
    rows = [
        analysis_row(document, analyse(document.as_record(), stop_phrases=stop_phrases))
        for document in documents
    ]
    with still_current(job.collection, documents) as current:
        store_analyses([row for row in rows if row.document_id in current])


def analysis_row(document: Document, analysis: Analysis) -> StoredAnalysis:
    data = analysis.to_bytes()
    return StoredAnalysis(
        document=document,
        digest=document.digest,
        recipe=analysis_recipe(),
        stamp=blake2b(data, digest_size=16).hexdigest(),
        language=analysis.language,
        data=data,
    )


def store_analyses(rows: list[StoredAnalysis]) -> None:
    StoredAnalysis.objects.bulk_create(
        rows,
        update_conflicts=True,
        unique_fields=["document"],
        update_fields=["digest", "recipe", "stamp", "language", "data"],
    )


LONGEST_KEY = 300
# A run may return every candidate, but only the first few say what a document is about.
INDEXED = 15
ROWS_A_WRITE = 2000


def index_results(run_id: int, results: Sequence[Result]) -> None:
    document_ids = [result.document_id for result in results]
    PhraseUse.objects.filter(run=run_id, document__in=document_ids).delete()
    PhraseUse.objects.bulk_create(
        PhraseUse(
            run_id=run_id,
            document_id=result.document_id,
            key=key,
            spelling=found["phrase"][:LONGEST_KEY],
            score=found["score"],
        )
        for result in results
        for key, found in {k["key"]: k for k in reversed(result.keyphrases[:INDEXED])}.items()
        if len(key) <= LONGEST_KEY
    )


def indexing_steps(run: Run) -> list[Step]:
    """For results that came without their index, from an archive or an older version."""
    if run.is_indexed:
        return []
    items = [[pk, run.pk] for pk in run.results.values_list("document", flat=True)]
    return [Step(index_phrases, items, LARGEST_BATCH, Document), Step(note_indexed, [run.pk])]


@step("phrases.index_run")
def index_phrases(job: Job, items: Sequence[Sequence[int]]) -> None:
    """Each item is a document's id and the run's, which is the same for all."""
    documents = Document.objects.filter(pk__in=[item[0] for item in items]).only("digest")
    with unchanged(list(documents)) as current:
        results = Result.objects.filter(run=items[0][1], document__in=current)
        index_results(items[0][1], list(results))


@step("phrases.note_indexed")
def note_indexed(job: Job, run_ids: list[int]) -> None:
    Run.objects.filter(pk__in=run_ids).update(is_indexed=True)


def default_uses(collection: Collection) -> QuerySet[PhraseUse]:
    return PhraseUse.objects.filter(run=Run.objects.default_of(collection))


def miscounted_phrases(collection: Collection) -> list[list[str]]:
    """Their keys, in batches. After one more document they are few."""
    counted = default_uses(collection).values("key").annotate(n=Count("key")).filter(n__gt=1)
    counts = dict(counted.values_list("key", "n"))
    phrases = Phrase.objects.filter(collection=collection)
    stored = dict(phrases.order_by().values_list("key", "documents"))
    wrong = sorted(key for key in counts | stored if counts.get(key) != stored.get(key))
    return list(in_batches(wrong, ROWS_A_WRITE))


@step("phrases.recount")
def count_phrases(job: Job, batches: list[list[str]]) -> None:
    collection = job.collection
    for keys in batches:
        uses = default_uses(collection).filter(key__in=keys).values_list("key", "spelling")
        counts: Counter[str] = Counter()
        commonest = {}
        for key, spelling, n in uses.annotate(n=Count("pk")).order_by("n", "spelling"):
            counts[key] += n
            commonest[key] = spelling
        with transaction.atomic():
            Phrase.objects.filter(collection=collection, key__in=keys).delete()
            Phrase.objects.bulk_create(
                Phrase(collection=collection, key=key, spelling=commonest[key], documents=n)
                for key, n in counts.items()
                if n > 1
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
    size = batch_size_for(Document.objects.filter(pk__in=[item[0] for item in items[:20]]))
    return Step(rank_documents, items, size, Document)


def to_analyse(run: Run, documents: list[Document]) -> set[int]:
    """The ranker does most of an analysis's work, unless its run was given a language."""
    if run.method != DEFAULT_METHOD or settings_of(run).language:
        return set()
    among = Document.objects.filter(pk__in=[document.pk for document in documents])
    return set(unanalysed(among).values_list("pk", flat=True))


@step("runs.rank")
def rank_documents(job: Job, items: Sequence[Sequence[int]]) -> None:
    """Each item is a document's id and the run's, which is the same for all."""
    run = Run.objects.filter(pk=items[0][1]).first()
    if not run:
        return
    documents = list(Document.objects.filter(pk__in=[item[0] for item in items]))
    extractor, settings = extractor_of(run), settings_of(run)
    wanted = to_analyse(run, documents)
    results, analyses = [], []
    for document in documents:
        text = ScoredDocument(document.as_record(), settings.language, settings.stop_phrases)
        results.append(result_for(run, extractor, document, text))
        if document.pk in wanted:
            analyses.append(analysis_row(document, analyse_document(text)))
    with still_current(run.collection, documents) as current:
        store_analyses([row for row in analyses if row.document_id in current])
        results = [result for result in results if result.document_id in current]
        Result.objects.bulk_create(
            results,
            update_conflicts=True,
            unique_fields=["run", "document"],
            update_fields=UPDATED_FIELDS,
        )
        index_results(run.pk, results)
