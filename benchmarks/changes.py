"""What a small change costs a worker, in CPU seconds, beside the import of the whole collection.

A real worker on SQLite does the jobs, and all its processes are counted. Each change is made
several times and the median is given, since a process loads its models when it first needs them.
Exits non-zero if a target is missed.
"""

import argparse
import statistics
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.common import records_of
from benchmarks.sites import Site, family_of, start_driver, wait_until

REPEATS = 5
# By the size of the collection, the most that each change may cost.
TARGETS: dict[int, dict[str, float]] = {
    2000: {"edit": 2, "add": 2, "merge": 2, "stop": 2},
    20_000: {"add": 4},
}
LABELS = {
    "edit": "Edit one abstract",
    "add": "Add one document",
    "merge": "Merge two people",
    "stop": "Add a stop phrase that no text holds",
}


def cost_of(change: Callable[[], object], worker: psutil.Process) -> float:
    from corpus.models import Batch, Job, State

    def used() -> float:
        return sum(sum(each.cpu_times()[:4]) for each in family_of(worker))

    before = used()
    change()
    wait_until(lambda: not Job.objects.active().exists(), seconds=3 * 3600)
    if failed := Batch.objects.filter(state=State.FAILED).first():
        raise RuntimeError(f"“{failed.job}” failed: {failed.error}")
    return used() - before


def measure(worker: psutil.Process, size: int) -> bool:
    from corpus.documents import edit_document, save_settings
    from corpus.imports.intake import store_record, store_records
    from corpus.jobs.control import end
    from corpus.models import Collection, State
    from corpus.people.decisions import merge
    from corpus.people.suggestions import open_suggestions
    from corpus.pipeline import IMPORT_JOB

    training = (each for each in records_of("keyphrases/fields") if each.split == "train")
    collection = Collection.objects.create(name="Fields")

    def import_all() -> None:
        holding = collection.jobs.create(key=IMPORT_JOB, title="Import", state=State.RUNNING)
        store_records(collection, islice(training, size), "Fields")
        end(holding, State.DONE)

    def edit() -> None:
        document = collection.documents.filter(edited={}).earliest("pk")
        edit_document(document.pk, {"abstract": next(training).abstract})

    def merge_two() -> None:
        likeliest = open_suggestions(collection).exclude(other=None).earliest("-strength", "pk")
        merge(likeliest.person, filter(None, [likeliest.other]))

    def stop() -> None:
        collection.stop_phrases += f"\nzebra crossing {len(collection.stop_phrases)}"
        save_settings(collection, ["stop_phrases"])

    def add() -> None:
        store_record(collection, next(training))

    whole = cost_of(import_all, worker)
    print(
        f"The jobs after importing {collection.documents.count():,} abstracts: {whole:.1f} s\n",
        flush=True,
    )
    print(
        "| Change | CPU seconds | Slowest | Share of the import | At most |\n|---|--:|--:|--:|--:|"
    )
    is_met = True
    for name, change in {"edit": edit, "add": add, "merge": merge_two, "stop": stop}.items():
        costs = [cost_of(change, worker) for _ in range(REPEATS)]
        cost, target = statistics.median(costs), TARGETS.get(size, {}).get(name)
        is_met &= target is None or cost <= target
        figures = f"{cost:.2f} | {max(costs):.2f} | {cost / whole:.2%} | {target or ''}"
        print(f"| {LABELS[name]} | {figures} |", flush=True)
    return is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=2000, help="2000, or 20000")
    size = parser.parse_args().documents
    start_driver()
    from django.core.management import call_command

    from corpus.models import Worker

    with TemporaryDirectory(prefix="kpsite-changes-") as folder:
        home = Path(folder)
        with Site(home, home / "log", KPSITE_WORKER_PROCESSES="1") as site:
            call_command("migrate", verbosity=0)
            worker = psutil.Process(site.start_worker().pid)
            wait_until(Worker.objects.alive().exists)
            return int(not measure(worker, size))


if __name__ == "__main__":
    sys.exit(main())
