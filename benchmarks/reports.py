"""The time of a report of five methods on full papers, against that of running the default method.

Both are jobs on a new SQLite database, done by this one process.
"""

import argparse
import time
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from benchmarks.common import records_of, throwaway_database

if TYPE_CHECKING:
    from corpus.models import Collection

BASELINES = ("singlerank", "positionrank", "topicrank", "rva")


def seconds_of_queued_work() -> float:
    from corpus.jobs.batches import work_until_idle

    started = time.perf_counter()
    work_until_idle()
    return time.perf_counter() - started


def add_baseline(collection: "Collection", method: str) -> None:
    """It reads only the abstracts, to save time. A report's work depends on the lists alone."""
    from extraction.models import Result
    from extraction.recipes import extractor_of
    from extraction.results import result_for

    run = collection.runs.create(name=method, method=method)
    extractor = extractor_of(run)
    Result.objects.bulk_create(
        result_for(run, extractor, document, replace(document.as_record(), body=""))
        for document in collection.documents.iterator()
    )


def compare(papers: int) -> None:
    from corpus.documents import add_records
    from corpus.models import Collection
    from evaluation.reports.job import start_report
    from evaluation.reports.results import ReportResults
    from extraction.methods import DEFAULT_METHOD, Settings
    from extraction.runs import start_run

    collection = Collection.objects.create(name="Krapivin")
    full = (paper for paper in records_of("keyphrases/krapivin") if paper.body)
    add_records(collection, list(islice(full, papers)))
    collection.jobs.all().delete()
    start_run(collection, DEFAULT_METHOD, Settings())
    running = seconds_of_queued_work()
    print(f"The default method on {collection.documents.count():,} papers: {running:.1f} s")
    for method in BASELINES:
        add_baseline(collection, method)
    five = [f"run:{pk}" for pk in collection.runs.values_list("pk", flat=True)]
    for name in ("A worker's first report, which loads SciPy", "Its next"):
        report = start_report(collection, "supplied", five, include_learned=True)
        reporting = seconds_of_queued_work()
        report.refresh_from_db()
        size = f"{len(report.names)} methods, {ReportResults(report).scored:,} papers"
        print(f"{name} ({size}): {reporting:.2f} s, ratio {reporting / running:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=2000)
    papers = parser.parse_args().papers
    with throwaway_database():
        compare(papers)


if __name__ == "__main__":
    main()
