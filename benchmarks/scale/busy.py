"""What annotators, and somebody with a small job, notice of a long import."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

from django.db import connection
from django.urls import reverse

from benchmarks.annotators import annotating
from benchmarks.scale.bench import Bench, p95, start_workers, verdict
from benchmarks.scale.workers import KRAPIVIN, warm_up
from benchmarks.sites import Site, Visitor, wait_until
from corpus.imports.stages import confirm_import
from corpus.models import Collection, Import, State, User
from corpus.team import create_collection

ANNOTATORS = 50
SMALL_JOBS = 10
# About the share of a contested core that docker-compose.yml gives a worker.
NICENESS = 10


@contextmanager
def importing(bench: Bench) -> Iterator[tuple[Site, Visitor, Collection]]:
    """All of Krapivin is being added to acl, by one worker."""
    with bench.new_site("busy", bench.prepared()) as site, ThreadPoolExecutor(1) as pool:
        collection, manager = Collection.objects.get(), Visitor(site, User.objects.get())
        site.start_web()
        start_workers(site, 1, NICENESS)
        warm_up()
        wait_until(site.answers)
        with KRAPIVIN.open("rb") as file:
            manager.post(reverse("import_new", args=[collection.pk]), {"uploads": file})
        pool.submit(confirm_when_read, collection.imports.latest("pk").pk)
        yield site, manager, collection
        if not collection.jobs.active().exists():
            raise RuntimeError("the import's jobs ended before the measuring did")


def confirm_when_read(import_id: int) -> None:
    wait_until(Import.objects.filter(pk=import_id, stage=Import.Stage.PREVIEW).exists)
    confirm_import(import_id, None)
    connection.close()


def decisions(bench: Bench, seconds: int) -> bool:
    with importing(bench) as (site, _, collection):
        with annotating(site, collection, ANNOTATORS, pause=1) as annotators:
            time.sleep(seconds)
        lost = sum(annotator.lost() for annotator in annotators)
    times = [each for annotator in annotators for each in annotator.milliseconds]
    errors = sum(annotator.errors for annotator in annotators) + lost
    return verdict(
        not errors and p95(times) < 150,
        f"{ANNOTATORS} annotators made {len(times):,} decisions in {seconds} s of an import, with "
        f"{errors} errors: median {median(times):.0f} ms, p95 {p95(times):.0f} ms (under 150)",
    )


def wait_for_start(manager: Visitor, number: int) -> float:
    """From the click that adds a text to another collection, until a worker has its job."""
    collection = create_collection(manager.user, name=f"Small {number}", description="")
    text, started = "Divers inspect the tidal turbines of the island grid.", time.monotonic()
    manager.post(reverse("import_paste", args=[collection.pk]), title="Tides", text=text)
    wait_until(collection.jobs.exclude(served_at=None).exists, pause=0.01)
    waited = time.monotonic() - started
    wait_until(lambda: not collection.jobs.exclude(state=State.DONE).exists())
    return waited


def small_jobs(bench: Bench, seconds: int) -> bool:
    waits = []
    with importing(bench) as (_, manager, _):
        for number in range(SMALL_JOBS):
            due = time.monotonic() + seconds / SMALL_JOBS
            waits.append(wait_for_start(manager, number))
            time.sleep(max(0, due - time.monotonic()))
    return verdict(
        max(waits) < 2,
        f"during an import, {SMALL_JOBS} small jobs started within {max(waits):.2f} s "
        f"(under 2; median {median(waits):.2f} s)",
    )
