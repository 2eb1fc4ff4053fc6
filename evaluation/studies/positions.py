"""Figures 1 to 4 of the discriminative keyphrases paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from evaluation.gold import Texts
from evaluation.learners.groups import ALPHAS
from evaluation.metrics.positions import LEVELS, expected_random_f1, f1_of_part
from evaluation.models import Report
from evaluation.reports.contestants import GroupContestant, rank_items
from evaluation.tables.table import Cell, ResultTable, percent
from groups.members import Scope
from groups.methods.table import METHODS

BATCH = 25
SIZE = 5
WINDOWS = 8
RANDOM = "Random pick"


def parts(report: Report) -> list[int]:
    return list(report.items.scored().values_list("pk", flat=True))


def methods_of(report: Report) -> list[GroupContestant]:
    """The report's own, and the baselines that the paper draws beside them."""
    names = [each["method"] for each in report.contestants if each["method"]]
    if any("alpha" in METHODS[name].options for name in names):
        names.append("sscore")
    scope = Scope(report.collection, report.member_kind)
    return [GroupContestant(scope, METHODS[name]) for name in dict.fromkeys([*names, "random"])]


def measure(report: Report, item_ids: Sequence[int]) -> dict[int, dict[str, Any]]:
    items = list(report.items.filter(pk__in=item_ids))
    texts = Texts(report, items)
    items = [item for item in items if not texts.is_gone(item)]
    answers = [item.answer(report) for item in items]
    found: list[dict[str, Any]] = [{"levels": {}, "windows": {}, "sweep": {}} for _ in items]

    def rankings(method: GroupContestant, **changes: Any) -> Iterator[tuple[Any, ...]]:
        ranked = rank_items(texts, items, replace(method.settings, top=0, **changes))
        return zip(found, ranked, answers, strict=True)

    for method in methods_of(report):
        for own, ranked, answer in rankings(method):
            if method.method.name == "random":
                own["random"] = expected_random_f1(ranked, answer, SIZE)
                continue
            own["levels"][method.name] = [f1_of_part(ranked, answer, SIZE, at) for at in LEVELS]
            windows = [f1_of_part(ranked, answer, SIZE, "window", n) for n in range(WINDOWS)]
            own["windows"][method.name] = windows
        for alpha in ALPHAS if "alpha" in method.method.options else ():
            for own, ranked, answer in rankings(method, alpha=alpha):
                levels = [f1_of_part(ranked, answer, SIZE, at) for at in LEVELS]
                own["sweep"].setdefault(method.name, []).append(levels)
    return {item.pk: own for item, own in zip(items, found, strict=True)}


def tables(report: Report, found: Sequence[dict[str, Any]]) -> Iterator[ResultTable]:
    methods, swept = sorted(found[0]["levels"], key=str.lower), sorted(found[0]["sweep"])
    random, unit = percent(fmean(own["random"] for own in found)), f"F1@{SIZE}, %"

    def means(kind: str, method: str) -> Any:
        return (100 * np.mean([own[kind][method] for own in found], axis=0)).round(6).tolist()

    levels = {method: means("levels", method) for method in methods}
    rows: list[list[Cell]] = [[method, *levels[method]] for method in methods]
    yield ResultTable(
        "levels",
        "Top, middle and bottom of the ranking",
        f"F1 of {SIZE} phrases from each level. The random pick is an exact expectation.",
        ["Method", *map(str.capitalize, LEVELS)],
        [*rows, [RANDOM, random, random, random]],
        chart="bars",
        unit=unit,
    )
    windows = [means("windows", method) for method in methods]
    yield ResultTable(
        "windows",
        "A window sliding down the ranking",
        f"F1 of each run of {SIZE} phrases.",
        ["First rank", *methods, RANDOM],
        [[1 + n * SIZE, *(own[n] for own in windows), random] for n in range(WINDOWS)],
        chart="lines",
        unit=unit,
    )
    sweeps = [means("sweep", method) for method in swept]
    for level, name in enumerate(LEVELS if swept else ()):
        yield ResultTable(
            f"alpha-{name}",
            f"The sweep over alpha: {name} phrases",
            "Negative values favour general phrases. At 0, hScore is sScore. Phrases with equal "
            "scores keep the ranker's order.",
            ["Alpha", *swept, "sScore", RANDOM],
            [
                [alpha, *(sweep[n][level] for sweep in sweeps), levels["sScore"][level], random]
                for n, alpha in enumerate(ALPHAS)
            ],
            chart="lines",
            unit=unit,
            styles={"Alpha": "g"},
        )
