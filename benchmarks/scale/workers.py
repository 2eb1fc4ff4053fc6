"""How much sooner two workers finish Krapivin than one, and what they ask of the servers."""

import time
from dataclasses import dataclass
from itertools import islice

import psutil
import redis
from django.db import connection

from benchmarks.common import DATA
from benchmarks.scale.bench import Bench, finish_jobs, start_workers, verdict
from benchmarks.sites import family_of
from corpus.documents import add_records
from corpus.imports.intake import store_records
from corpus.jobs.control import cancel_job, retry_job
from corpus.models import Collection, Job
from corpus.readers.files import read_files
from corpus.readers.record import Record

KRAPIVIN = DATA / "keyphrases" / "krapivin.jsonl.gz"


@dataclass(frozen=True)
class Load:
    seconds: float
    database_seconds: float
    transactions: float
    broker_seconds: float
    commands: float


def cpu_seconds(pid: int) -> float:
    """Of the process, of its children, and of those that have ended."""
    return sum(sum(each.cpu_times()[:4]) for each in family_of(psutil.Process(pid)))


def counters(bench: Bench) -> list[float]:
    postmaster = int((bench.postgres.folder / "postmaster.pid").read_text().split()[0])
    with connection.cursor() as cursor, redis.from_url(bench.redis.url) as broker:
        cursor.execute("SELECT sum(xact_commit + xact_rollback) FROM pg_stat_database")
        return [
            time.monotonic(),
            cpu_seconds(postmaster),
            float(cursor.fetchone()[0]),
            cpu_seconds(bench.redis.process.pid),
            broker.info()["total_commands_processed"],
        ]


def load_of(bench: Bench, workers: int, papers: int | None) -> Load:
    """From stored documents to the end of every job that an import sets going."""
    with bench.new_site("workers") as site:
        collection = Collection.objects.create(name="Krapivin")
        store_records(collection, islice(read_files([KRAPIVIN]), papers), "Krapivin")
        held = list(Job.objects.active().values_list("pk", flat=True))
        for job_id in held:
            cancel_job(job_id)
        start_workers(site, workers)
        warm_up()
        before = counters(bench)
        for job_id in held:
            retry_job(job_id)
        finish_jobs()
        return Load(*(now - then for then, now in zip(before, counters(bench), strict=True)))


def warm_up() -> None:
    """Once it is through, the workers have started and compiled what they need."""
    text = "Salt water wears the rotor bearings of tidal turbines."
    add_records(Collection.objects.create(name="Warm-up"), [Record(title="Tides", abstract=text)])
    finish_jobs()


def speed_up(bench: Bench, papers: int | None) -> bool:
    one, two = (load_of(bench, workers, papers) for workers in (1, 2))
    busy = 2 * two.seconds
    print(
        f"Each second, a busy worker asks for {two.transactions / busy:.1f} transactions and "
        f"{1000 * two.database_seconds / busy:.0f} ms of PostgreSQL's CPU, and for "
        f"{two.commands / busy:.1f} commands and {1000 * two.broker_seconds / busy:.1f} ms of "
        f"Redis's.\nEstimate: a core of PostgreSQL feeds {busy / two.database_seconds:.0f} workers."
    )
    ratio = one.seconds / two.seconds
    return verdict(
        ratio >= 1.7,
        f"two workers finish {papers or 'all'} papers of Krapivin {ratio:.2f} times as fast as one "
        f"(at least 1.7): {two.seconds:.0f} s against {one.seconds:.0f} s",
    )
