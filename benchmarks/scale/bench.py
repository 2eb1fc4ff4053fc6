"""The servers and databases that the parts share."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.core.management import call_command

from benchmarks.scale import collections
from benchmarks.servers import Postgres, Redis
from benchmarks.sites import Site, wait_until
from corpus.models import Collection, Job, State, Worker

PREPARING_SECONDS = 3 * 3600


def p95(values: Sequence[float]) -> float:
    return float(np.percentile(values, 95))


def verdict(is_met: bool, line: str) -> bool:
    print(f"{'met   ' if is_met else 'MISSED'} {line}", flush=True)
    return is_met


def finish_jobs(seconds: float = PREPARING_SECONDS) -> None:
    wait_until(lambda: not Job.objects.active().exists(), seconds, pause=0.25)
    if failed := Job.objects.filter(batches__state=State.FAILED).first():
        raise RuntimeError(f"“{failed}” failed: {failed.batches.exclude(error='')[0].error}")


def start_workers(site: Site, count: int, niceness: int = 0) -> None:
    Worker.objects.all().delete()
    for _ in range(count):
        site.start_worker(niceness)
    wait_until(lambda: Worker.objects.count() == count)


@dataclass
class Bench:
    folder: Path
    postgres: Postgres
    redis: Redis
    originals: int | None = None
    """How many of acl's papers to use, if not all."""

    def site(self, database: str) -> Site:
        """Each worker has one process, so that workers and cores can be counted alike."""
        return Site(
            self.folder / "homes" / database,
            self.folder / "log",
            DATABASE_URL=self.postgres.url_of(database),
            CELERY_BROKER_URL=self.redis.url,
            KPSITE_WORKER_PROCESSES="1",
        )

    @contextmanager
    def new_site(self, database: str, template: str = "template1") -> Iterator[Site]:
        self.postgres.create(database, template)
        with self.site(database) as site:
            if template == "template1":
                call_command("migrate", verbosity=0)
            yield site

    def prepared(self, size: int | None = None) -> str:
        """The name of the database that holds acl or, given a size, an enlargement of it."""
        name = f"size{size}" if size else "acl"
        if not (done := self.folder / f"{name}.prepared").exists():
            template, started = self.prepared() if size else "template1", time.monotonic()
            print(f"Preparing {name}", file=sys.stderr)
            with self.new_site(name, template) as site:
                self.fill(site, size)
            print(f"Prepared {name} in {time.monotonic() - started:.0f} s", file=sys.stderr)
            done.touch()
        return name

    def fill(self, site: Site, size: int | None) -> None:
        if size:
            collections.enlarge(Collection.objects.get(), size)
            start_workers(site, 2)
        else:
            collection = collections.import_acl(self.originals)
            start_workers(site, 2)
            finish_jobs()
            collections.furnish(collection)
        finish_jobs()
        collections.analyse_tables()
