"""Adding up a report's items, once all are scored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.errors import InputError
from corpus.models import Job
from evaluation.metrics.table import METRICS
from evaluation.models import Report, Status
from evaluation.reports.scoring import Facts
from evaluation.statistics.leaderboard import leaderboards
from evaluation.tables.table import SPREAD, Cell, Table, percent, spread

NAMED_ANNOTATORS = 15
LONGEST_COUNTED = 7


def summarise(job: Job, _: list[None]) -> None:
    if not (report := Report.objects.filter(pk=job.params["report"]).first()):
        return
    counts = Counter(report.items.values_list("status", flat=True))
    if waiting := counts[Status.WAITING]:
        raise InputError(f"{waiting:,} items could not be scored, so there is no leaderboard.")
    rows = report.items.scored().values_list("scores", "facts", "had_suggestions", "has_changed")
    arrays, facts, suggested, changed = [], [], [], 0
    for scores, own, had_suggestions, has_changed in rows.iterator():
        arrays.append(np.array(scores))
        facts.append(own)
        suggested.append(had_suggestions)
        changed += has_changed
    left_out = report.items.filter(status=Status.LEARNED).values_list("facts", flat=True)
    summary: dict[str, Any] = {
        "metrics": list(METRICS),
        "counts": counts,
        "changed": changed,
        "included": sum(bool(own["learned"]) for own in facts),
        "learned": by_contestant(report, [*facts, *left_out], "learned"),
        "failed": by_contestant(report, facts, "failed"),
        "stale": by_contestant(report, facts, "stale"),
    }
    if arrays:
        everything = np.array(arrays)
        boards = leaderboards(everything)
        summary["boards"] = {name: list(map(vars, places)) for name, places in boards.items()}
        summary["suggestions"] = by_suggestions(everything, suggested)
        summary["annotators"] = list(map(asdict, annotator_tables(report, facts)))
        summary["corpus"] = list(map(asdict, corpus_tables(report, [f["figures"] for f in facts])))
    Report.objects.filter(pk=report.pk).update(summary=summary)


def by_contestant(report: Report, facts: Sequence[Any], name: str) -> list[int]:
    counts = Counter(contestant for own in facts for contestant in own[name])
    return [counts[n] for n in range(len(report.contestants))]


def by_suggestions(scores: NDArray, suggested: Sequence[bool | None]) -> list[dict[str, Any]]:
    """Empty unless some items were annotated with suggestions, and some without."""
    sides = [scores[[each is wanted for each in suggested]] for wanted in (True, False)]
    if not all(map(len, sides)):
        return []
    return [{"items": len(side), "means": side.mean(axis=0).tolist()} for side in sides]


def annotator_tables(report: Report, facts: Sequence[Facts]) -> Iterator[Table]:
    if not (shared := [own for own in facts if "people" in own]):
        return
    people = defaultdict(list)
    for own in shared:
        for name, scores in own["people"].items():
            people[name].append(scores)

    def row(name: str, scores: Sequence[Any]) -> list[Cell]:
        return [name, len(scores), *map(percent, np.mean(scores, axis=0))]

    rows = [row("Annotators", [np.mean(list(own["people"].values()), axis=0) for own in shared])]
    for n, name in enumerate(report.names):
        rows.append(row(name, [own["methods_against_people"][n] for own in shared]))
    busiest = sorted(people, key=lambda name: (-len(people[name]), name))[:NAMED_ANNOTATORS]
    rows += [row(f"Annotator {name}", people[name]) for name in busiest]
    yield Table(
        "annotators",
        "Annotators against each other",
        "Each annotator is scored with each colleague in turn as the gold. So is each method, "
        "with as many phrases as the annotators chose.",
        ["Scored", f"{report.noun.capitalize()}s", "P", "R", "F1"],
        rows,
    )


def corpus_tables(report: Report, figures: Sequence[dict[str, Any]]) -> Iterator[Table]:
    shares = {
        "In title or abstract": "in_summary",
        "In the full text": "in_text",
        "With a stop word": "has_stop_word",
    }
    yield Table(
        "gold-shares",
        "Where the gold is found",
        f"The percentage of each {report.noun}'s gold phrases, matched by stems.",
        ["Gold phrases", *SPREAD],
        [[label, *spread(100 * fmean(f[name]) for f in figures)] for label, name in shares.items()],
        chart="boxes",
        unit="% of gold phrases",
    )
    yield Table(
        "gold-counts",
        "How much gold there is",
        f"The number of gold phrases for each {report.noun}.",
        ["Count", *SPREAD],
        [["Gold phrases", *spread(len(f["lengths"]) for f in figures)]],
        chart="boxes",
        unit="phrases",
    )
    lengths = Counter(min(length, LONGEST_COUNTED) for f in figures for length in f["lengths"])
    yield Table(
        "gold-lengths",
        "How long gold phrases are",
        "The number of gold phrases of each length.",
        ["Words", "Gold phrases"],
        [[f"{n}{' or more' * (n == LONGEST_COUNTED)}", lengths[n]] for n in sorted(lengths)],
        chart="bars",
        unit="gold phrases",
    )
