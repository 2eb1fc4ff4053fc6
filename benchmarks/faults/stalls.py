"""Workers that stall, or only seem to, and work that could keep everybody else waiting."""

import io
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from zipfile import ZipFile

import psutil
from django.db import connection
from django.db.models import F
from django.urls import reverse

from benchmarks.faults import traps
from benchmarks.faults.setups import SILENCE, SetUp, pool_of
from benchmarks.faults.workload import import_through_pages, insist
from benchmarks.sites import Visitor, family_of, wait_until
from corpus.models import Batch, Collection, Document, Job

SMALL_FILES = 600


class Stalls:
    """Each fault meets one more round, whose results are compared like all the others."""

    def __init__(
        self, set_up: SetUp, manager: Visitor, play: Callable[[], None], losses: Counter[str]
    ) -> None:
        self.set_up, self.manager, self.play, self.losses = set_up, manager, play, losses
        self.trap = traps.Trap(set_up.site.home)

    def faults(self, is_short: bool) -> list[Callable[[], None]]:
        rest = [self.stop_process, self.stop_among_authors, self.hold_lock, self.recycle]
        return [self.stop_worker] if is_short else [self.stop_worker, *rest]

    @contextmanager
    def trapped(
        self, action: Callable[[], None], step: str, query: str
    ) -> Iterator[psutil.Process]:
        self.trap.set(action, step, query)
        with ThreadPoolExecutor(1) as pool:
            playing = pool.submit(self.play)
            yield psutil.Process(wait_until(self.trap.caught))
            playing.result()
        finish_jobs()

    def stop_process(self) -> None:
        with self.trapped(traps.stop_process, "imports.", traps.IN_AN_IMPORT) as process:
            self.write_past_the_stall()
            wait_until(lambda: not process.is_running())

    def stop_worker(self) -> None:
        with self.trapped(traps.stop_worker, "imports.", traps.IN_AN_IMPORT) as process:
            stopped = family_of(process.parent() or process)
            self.write_past_the_stall()
        resume(stopped)

    def write_past_the_stall(self) -> None:
        """The write must get through, and `/healthz` must not be content while it waits."""

        def write() -> None:
            insist(lambda: Collection.objects.update(description=F("description")))
            connection.close()

        statuses, started = set(), time.monotonic()
        with ThreadPoolExecutor(1) as pool:
            writing = pool.submit(write)
            while not writing.done():
                statuses.add(Visitor(self.set_up.site).get("/healthz").status_code)
                time.sleep(0.1)
            writing.result()
        waited = time.monotonic() - started > SILENCE
        self.losses["stalls that /healthz hid"] += waited and statuses == {200}

    def stop_among_authors(self) -> None:
        """Whoever is continued has read that there are no people yet."""
        with self.trapped(traps.stop_worker, "people.", traps.WHILE_IT_FINDS_AUTHORS) as process:
            stopped = family_of(process.parent() or process)
        resume(stopped)
        time.sleep(SILENCE)

    def hold_lock(self) -> None:
        with self.trapped(traps.dawdle, "imports.", traps.IN_AN_IMPORT):
            storing, claims = Batch.objects.filter(step="imports.store"), set()
            while found := set(storing.values_list("claim", flat=True)):
                claims |= found
                time.sleep(0.1)
        self.losses["healthy steps taken for dead"] += len(claims) - 1

    def recycle(self) -> None:
        with self.trapped(traps.swell, "imports.", traps.IN_AN_IMPORT) as process:
            siblings = set(pool_of(process.parent() or process)) - {process}
            wait_until(lambda: not process.is_running())
        self.losses["processes lost with a recycled one"] += sum(
            not sibling.is_running() for sibling in siblings
        )

    def import_and_delete(self, is_short: bool) -> None:
        """A ZIP of small files. Its collection is deleted, and the worker is killed at that."""
        files = SMALL_FILES // 20 if is_short else SMALL_FILES
        with ZipFile(content := io.BytesIO(), "w") as bundle:
            for number in range(files):
                bundle.writestr(f"{number}.txt", f"Tide {number}\n\nIt rose by {number} mm.")
        collection = import_through_pages(self.manager, "Doomed", ("tides.zip", content.getvalue()))
        documents = Document.objects.filter(collection=collection)
        insist(lambda: documents.count() == files)
        self.manager.post(reverse("collection_delete", args=[collection.pk]))
        shown = self.manager.get(collection.get_absolute_url()).status_code != 404
        self.set_up.kill_process()
        finish_jobs()
        left = Collection._base_manager.filter(pk=collection.pk).exists() or documents.exists()
        self.losses["deleted collections that were shown or left"] += shown or left


def resume(processes: list[psutil.Process]) -> None:
    """`kpsite serve` kills a worker that stalls, so they may be gone."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.resume()


def finish_jobs() -> None:
    insist(lambda: not Job.objects.active().exists())
