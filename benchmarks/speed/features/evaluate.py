from functools import cache
from pathlib import Path

from benchmarks.common import KPSITE, measure
from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import address, api_of, collection_of, page_of
from benchmarks.speed.inputs import LABELLED
from benchmarks.speed.timing import Timing, expect

METHODS = ("ranker", "tfidf")


@cache
def predictions_of(use: Use) -> list[Path]:
    files = [use.bench.new_folder() / f"{method}.jsonl" for method in METHODS]
    for file in files:
        measure([*KPSITE, "extract", use.file, "--method", file.stem, "--format", "jsonl"], file)
    return files


@cache
def contestants_of(use: Use) -> list[str]:
    use.site.time_jobs(lambda: use.site.post(f"{api_of(use)}/runs", method=METHODS[1]))
    runs = collection_of(use).runs
    return [f"run:{runs.filter(method=method).earliest('pk').pk}" for method in METHODS]


def time_command(use: Use) -> Timing:
    files = predictions_of(use)
    return use.time_lines("evaluate", use.file, *files, lines=len(METHODS), holding="f1@10")


def time_report(use: Use, interface: str) -> Timing:
    site, choices = use.site, {"gold": "supplied", "contestants": contestants_of(use)}
    starts = {
        "page": lambda: site.submit(page_of(use, "reports"), **choices),
        "API": lambda: site.post(f"{api_of(use)}/reports", **choices),
    }
    timing = site.time_jobs(starts[interface])
    report = site.get(f"/reports/{collection_of(use).reports.latest('pk').pk}")
    expect(len(report["leaderboard"]) == len(METHODS), "the report lacks a method")
    return timing


@cache
def report_of(use: Use) -> int:
    time_report(use, "API")
    return collection_of(use).reports.latest("pk").pk


def time_reading_page(use: Use) -> Timing:
    pk = report_of(use)
    return use.site.time_page(
        address("report", pk), lambda: use.site.get(f"/reports/{pk}")["verdict"]
    )


def time_reading_call(use: Use) -> Timing:
    return use.site.time_get(f"/reports/{report_of(use)}", holds="leaderboard")


def time_lesson(use: Use, interface: str) -> Timing:
    """What is adopted is rolled back, so that each lesson starts from the shipped ranker."""
    site, form, path = use.site, page_of(use, "lessons"), f"{api_of(use)}/lessons"
    starts = {
        "page": lambda: site.submit(form, gold="supplied"),
        "API": lambda: site.post(path, gold="supplied"),
    }
    timing = site.time_jobs(starts[interface])
    lesson = collection_of(use).lessons.latest("pk")
    expect(lesson.trials, "the lesson tried nothing")
    if lesson.has_model:
        site.post(f"/lessons/{lesson.pk}/roll-back")
        site.finish_jobs()
    return timing


CASES = [
    Case("Score two methods", "command", LABELLED, time_command),
    Case("Score two methods", "page", LABELLED, lambda u: time_report(u, "page")),
    Case("Score two methods", "API", LABELLED, lambda u: time_report(u, "API")),
    Case("Read a report", "page", LABELLED, time_reading_page),
    Case("Read a report", "API", LABELLED, time_reading_call),
    Case("Learn from gold", "page", LABELLED, lambda u: time_lesson(u, "page")),
    Case("Learn from gold", "API", LABELLED, lambda u: time_lesson(u, "API")),
]
