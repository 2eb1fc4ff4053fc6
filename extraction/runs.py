"""A collection's runs: the automatic ones, those that a manager starts, and its default."""

from collections.abc import Mapping, Sequence
from dataclasses import fields

from django.core.files import File
from django.db import transaction

from common.errors import InputError
from common.storage import local_copy
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, step
from corpus.models import Collection, Job, State, User
from corpus.pipeline import IMPORT_JOB, pending, rebuild
from extraction.methods import DEFAULT_METHOD, METHODS, Method, Settings, get_method
from extraction.models import Run
from extraction.recipes import can_run, extractor_of, settings_of
from extraction.results import KEYPHRASES, OTHER_RUNS, ranking_step

AUTOMATIC = {DEFAULT_METHOD: {}, "rva": {"top": "auto"}}


def add_automatic_runs(collection: Collection) -> None:
    for method, settings in AUTOMATIC.items():
        defaults = {"name": METHODS[method].label, "settings": settings, "is_indexed": True}
        collection.runs.get_or_create(method=method, is_automatic=True, defaults=defaults)
    if not Run.objects.default_of(collection):
        collection.runs.filter(method=DEFAULT_METHOD, is_automatic=True).update(is_default=True)


def is_fitted(run: Run) -> bool:
    needs_fit = get_method(run.method).needs_fit(settings_of(run))
    return not needs_fit or Run.objects.filter(pk=run.pk, model__isnull=False).exists()


def is_following(run: Run) -> bool:
    """It follows the documents once the job that made it has been through them all.

    One that a campaign learned only for its suggestions has no results, and gets none.
    """
    job = run.job
    if not (run.is_automatic or (job and job.key == f"run {run.pk}") or run.results.exists()):
        return False
    is_through = not job or job.state == State.DONE or 0 < job.total <= job.done + job.failed
    return is_through and is_fitted(run) and can_run(run)


def awaited_by(run: Run) -> Job | None:
    """The job that its results are behind by, if any."""
    if run.job and (run.job.is_active or run.job.can_retry):
        return run.job
    return pending(run.collection, KEYPHRASES if run.is_default else OTHER_RUNS)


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
        is_indexed=True,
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


@step("runs.fit", slow=True)
def fit(job: Job, _: list[None]) -> list[Step]:
    run = Run.objects.filter(pk=job.params["run"]).first()
    if not run:
        return []
    if get_method(run.method).needs_fit(settings_of(run)) and not run.model:
        run.model = fitted_model(run, dict(job.params["gold"]))
        run.save(update_fields=["model"])
    return [ranking_step(run, job.collection.documents.all()), Step(hand_over)]


@step("runs.hand_over")
def hand_over(job: Job, _: list[None]) -> None:
    """The pipeline left the new run alone, so it has yet to follow what changed meanwhile."""
    rebuild(job.collection, OTHER_RUNS)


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
    """Its phrases become the ones that pages show."""
    if not is_fitted(run):
        raise InputError(f"“{run}” has not finished learning, so it cannot be the default yet.")
    extractor_of(run)  # Refuses a model that this version cannot run.
    collection = Collection.objects.select_for_update(no_key=True).get(pk=run.collection_id)
    collection.runs.filter(is_default=True).update(is_default=False)
    collection.runs.filter(pk=run.pk).update(is_default=True)
    rebuild(collection, KEYPHRASES)


def delete_run(run: Run) -> None:
    if run.is_default or run.is_automatic:
        raise InputError("The default run and the automatic ones cannot be deleted.")
    run.delete()
    run.vectors_file.delete(save=False)
