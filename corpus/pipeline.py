"""One pipeline for all derived data.

Each app lists what it derives as `PRODUCTS`, in its `products.py`. Whoever writes an input calls
`changed`, and each product that needs it gets a job, which builds only what is out of date and then
passes the change on. So the job rows are the record of what is behind: see `pending`.

Inputs and products go by name, so that a lower layer can set a higher one going.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module, metadata
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.module_loading import module_has_submodule

from common.batches import in_batches
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, step
from corpus.models import Batch, Collection, Job, State, User

# No product is built while a job with this key is active.
IMPORT_JOB = "import"

# These documents were added, changed or deleted.
DOCUMENTS = "documents"
# These documents are about to be deleted, with all that was derived from them.
LEAVING_DOCUMENTS = "leaving documents"
# A person typed or edited these documents, and is waiting to see their phrases.
TYPED_TEXTS = "typed texts"
# What people are worked out from: documents' authors, the staff table and managers' decisions.
AUTHORS = "authors"
# These stop phrases were added or removed.
STOP_PHRASES = "stop phrases"
# The site has started, or an archive was restored, perhaps under other shipped models.
SHIPPED_MODELS = "shipped models"
# Who the people are, who is listed, and who wrote what. It is a product, which people also change.
PEOPLE = "people"

Stage = Callable[[Collection], Iterable[Step]]
"""Finds the rows that are out of date, and returns the steps that build them. Run by a worker."""


@dataclass(frozen=True, kw_only=True)
class Product:
    """Derived data that a job builds."""

    name: str
    """Stored as the key of its jobs."""
    needs: Sequence[str]
    """Inputs, and products that are listed before it."""
    stages: Sequence[Stage]
    """Each is asked once the steps of the one before it are done."""
    title: str
    page: str
    """The name of the collection's URL that shows it."""
    notice: str = ""
    """What every page says "may be missing or out of date" while its last job stands stopped."""
    version: Callable[[], str] = str
    """Of the models and settings that it is built with. Web processes call it, so keep it light."""
    is_wanted: Callable[[Collection], bool] = lambda collection: True
    """A quick test, which spares a collection the jobs that it has no use for."""
    after: Sequence[str] = ()
    """More urgent products, which it waits for though it does not need them."""


@dataclass(frozen=True, kw_only=True)
class Immediate:
    """Derived data that may never lag, and so is built in the transaction that changes it."""

    needs: Sequence[str]
    build: Callable[[Collection, Sequence[Any]], object]


def logged(name: str) -> Immediate:
    """Keeps what changes in an input, for a product whose own rows cannot show that."""

    def note(collection: Collection, items: Sequence[Any]) -> None:
        collection.input_changes.create(name=name, items=list(items))

    return Immediate(needs=[name], build=note)


@contextmanager
def logged_changes(collection: Collection, name: str) -> Iterator[list[list[Any]]]:
    """The items of each change. They are forgotten once the block has dealt with them."""
    found = dict(collection.input_changes.filter(name=name).values_list("pk", "items"))
    yield list(found.values())
    for ids in in_batches(found, 500):
        collection.input_changes.filter(pk__in=ids).delete()


@cache
def declared() -> tuple[Product | Immediate, ...]:
    """In the order of the layers, lowest first."""
    having = (app for app in apps.get_app_configs() if module_has_submodule(app.module, "products"))
    ours = (app for app in having if not app.name.startswith("django"))
    return tuple(each for app in ours for each in import_module(f"{app.name}.products").PRODUCTS)


def products() -> dict[str, Product]:
    return {each.name: each for each in declared() if isinstance(each, Product)}


def with_needs(*names: str) -> list[str]:
    """The keys of all the jobs that these products wait for, and their own, earliest first."""
    wanted = set(names)
    for product in reversed(products().values()):
        if product.name in wanted:
            wanted.update(product.needs)
    return [IMPORT_JOB, *(name for name in products() if name in wanted)]


@transaction.atomic
def changed(collection: Collection, name: str, items: Sequence[Any] = ()) -> None:
    """Call it in the transaction that writes an input, or a product's rows by hand."""
    for each in declared():
        if name not in each.needs:
            continue
        if isinstance(each, Immediate):
            each.build(collection, items)
        elif each.is_wanted(collection):
            rebuild(collection, each.name)


def rebuild(collection: Collection, name: str, user: User | None = None) -> Job:
    """Queue a product's job, unless one is queued that has not begun."""
    product = products()[name]
    return start_job(
        collection,
        product.title,
        plan,
        {"version": _version_of(product)},
        key=name,
        after=[key for key in with_needs(name, *product.after) if key != name],
        link=reverse(product.page, args=[collection.pk]),
        user=user,
    )


@step("products.plan")
def plan(job: Job, items: list[int]) -> list[Step]:
    """Goes on from the stage that `items` numbers to the first that has work, or to the end."""
    stages = products()[job.key].stages
    for number in range(items[0] if items else 0, len(stages)):
        if steps := [each for each in stages[number](job.collection) if each.cut()]:
            return [*steps, Step(plan, [number + 1])]
    changed(job.collection, job.key)
    return []


@transaction.atomic
def reconcile(collection: Collection, *, everything: bool = False) -> None:
    """When the site starts, queue what another version built last; after a restore, `everything`.

    A job that this version queued counts even if it was cancelled, so a restart leaves it be.
    """
    changed(collection, SHIPPED_MODELS)
    versions = {job.key: job.params.get("version") for job in _last_jobs(collection)}
    for name, product in products().items():
        is_due = everything or versions.get(name) != _version_of(product)
        if is_due and product.is_wanted(collection):
            rebuild(collection, name)


def _version_of(product: Product) -> str:
    return f"{_release()} {product.version()}".strip()


@cache
def _release() -> str:
    return metadata.version("kpsite")


def _last_jobs(collection: Collection) -> QuerySet[Job]:
    ours = collection.jobs.filter(key__in=products()).order_by().values("key")
    return collection.jobs.filter(pk__in=ours.annotate(last=Max("pk")).values("last"))


def at_work(collection: Collection, *names: str) -> Job | None:
    """The earliest job that is building these products, or what they need."""
    keys = with_needs(*names)
    return _earliest(collection.jobs.active().filter(key__in=keys), keys)


def pending(collection: Collection, *names: str) -> Job | None:
    """The job that these products are behind by: one at work, or else one that left work undone.

    It only reads, and only jobs, so any page may ask.
    """
    keys = with_needs(*names)
    last = _last_jobs(collection).filter(key__in=keys)
    return at_work(collection, *names) or _earliest((job for job in last if job.can_retry), keys)


def _earliest(jobs: Iterable[Job], keys: list[str]) -> Job | None:
    return min(jobs, key=lambda job: (keys.index(job.key), job.pk), default=None)


def stopped(collection: Collection) -> list[tuple[Job, str]]:
    """The jobs that left a whole product behind, not just a few of its rows, with its notice."""
    broke_off = Batch.objects.filter(job=OuterRef("pk"), state=State.FAILED, model="")
    ended = Q(state__in=[State.CANCELLED, State.FAILED]) | Q(Exists(broke_off), state=State.DONE)
    notices = {name: product.notice for name, product in products().items() if product.notice}
    jobs = _last_jobs(collection).filter(ended, key__in=notices).order_by("pk")
    return [(job, notices[job.key]) for job in jobs]
