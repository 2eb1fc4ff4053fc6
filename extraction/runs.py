"""Runs that a manager starts, and the choice of a collection's default."""

from collections.abc import Mapping, Sequence
from dataclasses import fields

from django.core.files import File
from django.db import transaction

from common.errors import InputError
from common.storage import local_copy
from corpus.documents import IMPORT_JOB
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, slow
from corpus.models import Collection, Job, User
from extraction.methods import Method, Settings, get_method
from extraction.models import Run
from extraction.recipes import LARGEST_BATCH, extractor_of, settings_of
from extraction.refresh import EXTRACTION_JOB, refresh
from extraction.results import count_phrases, index_documents, ranking_step


def chosen_settings(method: Method, settings: Settings) -> dict[str, object]:
    """Those that the method reads and that differ from the default. A path is never stored."""
    names = {"top", "language", *method.options} - {"vectors_file"}
    chosen = ((f.name, getattr(settings, f.name), f.default) for f in fields(Settings))
    return {name: value for name, value, default in chosen if name in names and value != default}


@transaction.atomic
def start_run(
    collection: Collection,
    method_name: str,
    settings: Settings,
    *,
    user: User | None = None,
    name: str = "",
    vectors: File | None = None,
    gold: Mapping[int, Sequence[str]] | None = None,
    model: bytes | None = None,
    learned_from: Sequence[int] = (),
) -> Run:
    """A method that learns takes `gold` by document id, or else the supplied keyphrases
    of the documents outside a test split.

    A `model` that was learned elsewhere comes with the documents that it `learned_from`.
    """
    method = get_method(method_name)
    chosen = chosen_settings(method, settings)
    reads_file = chosen.get("vectors") == "file"
    if reads_file and not vectors:
        raise InputError("Choose a vectors file: a GloVe or word2vec text file.")
    if method.needs_gold and not gold:
        labelled = collection.documents.with_supplied_keyphrases().exclude(split__iexact="test")
        gold = dict(labelled.values_list("pk", "keyphrases"))
        if not gold:
            raise InputError(
                f"{method.label} learns from gold, and only test documents, or none, have any."
            )
    described = ", ".join([method.label, *(f"{key} {value}" for key, value in chosen.items())])
    run = Run.objects.create(
        collection=collection,
        name=(name or described)[:200],
        method=method.name,
        settings=chosen,
        vectors_file=vectors if reads_file else "",
        model=model,
        learned_from=sorted(gold) if gold and method.needs_gold else list(learned_from),
    )
    params = {"run": run.pk, "gold": list(gold.items()) if gold and method.needs_gold else []}
    link = run.get_absolute_url()
    run.job = start_job(
        collection,
        f"Run {run}",
        fit,
        params,
        key=f"run {run.pk}",
        after=[IMPORT_JOB],
        link=link,
        user=user,
    )
    run.save(update_fields=["job"])
    return run


@slow
def fit(job: Job, _: list[None]) -> list[Step]:
    run = Run.objects.filter(pk=job.params["run"]).first()
    if not run:
        return []
    if get_method(run.method).needs_fit(settings_of(run)) and not run.model:
        run.model = fitted_model(run, dict(job.params["gold"]))
        run.save(update_fields=["model"])
    return [ranking_step(run, job.collection.documents.all())]


def fitted_model(run: Run, gold: Mapping[int, Sequence[str]]) -> bytes:
    method, documents = get_method(run.method), run.collection.documents.order_by("pk")
    answers = [gold.get(pk, []) for pk in documents.values_list("pk", flat=True)] if gold else None
    records = (document.as_record() for document in documents.iterator(100))
    if not run.vectors_file:
        return method.fit(records, settings_of(run), answers)
    with local_copy(run.vectors_file) as path:
        return method.fit(records, settings_of(run, vectors_file=str(path)), answers)


@transaction.atomic
def make_default(run: Run) -> None:
    """Its phrases become the ones that pages show, and it follows the documents from now on."""
    if get_method(run.method).needs_fit(settings_of(run)) and not run.model:
        raise InputError(f"“{run}” has not finished learning, so it cannot be the default yet.")
    extractor_of(run)  # Refuses a model that this version cannot run.
    collection = Collection.objects.select_for_update(no_key=True).get(pk=run.collection_id)
    collection.runs.filter(is_default=True).update(is_default=False)
    collection.runs.filter(pk=run.pk).update(is_default=True)
    start_job(
        collection,
        "Update the phrase pages",
        reindex,
        key=EXTRACTION_JOB,
        params={"default": run.pk},
    )
    refresh(collection)


def reindex(job: Job, _: list[None]) -> list[Step]:
    ids = list(job.collection.documents.values_list("pk", flat=True))
    return [Step(index_documents, ids, LARGEST_BATCH), Step(count_phrases)]


def delete_run(run: Run) -> None:
    if run.is_default or run.is_automatic:
        raise InputError("The default run and the automatic ones cannot be deleted.")
    run.delete()
    run.vectors_file.delete(save=False)
