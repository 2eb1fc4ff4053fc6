"""What a finished report says, for its pages, its exports and the API."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from corpus.errors import InputError
from corpus.templatetags.components import counted
from evaluation.metrics.matching import MATCHINGS
from evaluation.metrics.table import DEFAULT_METRIC, METRICS, Metric
from evaluation.models import Report, Status
from evaluation.statistics.bootstrap import RESAMPLES, SEED
from evaluation.statistics.leaderboard import Place, verdict
from evaluation.statistics.significance import LEVEL, NORMALITY_LEVEL
from evaluation.tables.table import Cell, Table, percent

AT_CUTOFFS = [f"{kind}@{cutoff}" for cutoff in (5, 10, 15) for kind in ("p", "r", "f1")]


@dataclass(frozen=True)
class Reading:
    """A report's results, with one metric deciding the order."""

    report: Report
    metric: str = DEFAULT_METRIC

    def __post_init__(self) -> None:
        if self.metric not in self.metrics:
            raise InputError(f"There is no such metric. Use one of {', '.join(self.metrics)}.")

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {name: METRICS[name] for name in self.report.metrics if name in METRICS}

    @property
    def column(self) -> int:
        """The metric's place among an item's scores."""
        return self.report.metrics.index(self.metric)

    @property
    def summary(self) -> dict[str, Any]:
        return self.report.summary or {}

    def count(self, status: Status) -> int:
        return int(self.summary.get("counts", {}).get(status, 0))

    @property
    def scored(self) -> int:
        return self.count(Status.SCORED)

    @property
    def label(self) -> str:
        return METRICS[self.metric].label

    @cached_property
    def places(self) -> list[Place]:
        """Empty while the report runs, and if there was nothing to evaluate."""
        return [Place(**place) for place in self.summary.get("boards", {}).get(self.metric, ())]

    @property
    def winner(self) -> int:
        return self.places[0].method

    @property
    def verdict(self) -> str:
        if not self.places:
            return "There is nothing to evaluate."
        return verdict(self.places, self.report.names, self.metric, self.scored)

    def means(self, contestant: int) -> dict[str, float]:
        return {
            metric: next(place["mean"] for place in places if place["method"] == contestant)
            for metric, places in self.summary["boards"].items()
        }

    @property
    def protocol(self) -> str:
        report, included = self.report, self.summary.get("included", 0)
        split = f" of the {report.split} split" if report.split else ""
        gold = "only gold that is in the text" if report.present_only else "all gold"
        learned = f" They include {included:,} that a model learned from." if included else ""
        return (
            f"Macro averages over {counted(self.scored, report.noun)}{split}.{learned} "
            f"Gold: {report.gold_label}; {gold}; matched by {MATCHINGS[report.matching].label}."
        )

    def leaderboard(self) -> Table:
        names = self.report.names
        return Table(
            "leaderboard",
            f"Leaderboard by {self.label}",
            f"With 95% bootstrap intervals ({RESAMPLES:,} resamples, seed {SEED}).",
            ["Method", self.label, "From", "To"],
            [[names[p.method], *map(percent, (p.mean, *p.interval))] for p in self.places],
            chart="intervals",
            unit=f"{self.label}, %",
        )

    def scores(self) -> Iterator[Table]:
        main = [*AT_CUTOFFS, "word_f1"]
        yield self._scores(
            "scores",
            "Precision, recall and F1",
            "In percent. A score at k always counts k guesses. Word F1 compares the sets of word "
            "stems in the gold and in all returned phrases.",
            main,
        )
        yield self._scores(
            "more-scores",
            "More metrics",
            "In percent. @gold counts as many guesses as there are gold phrases, and @all every "
            "returned phrase. MAP and nDCG rank all returned phrases against all the gold.",
            [name for name in self.metrics if name not in main],
        )

    def _scores(self, name: str, title: str, note: str, metrics: list[str]) -> Table:
        rows: list[list[Cell]] = []
        for place in self.places:
            means = self.means(place.method)
            rows.append([self.report.names[place.method], *(percent(means[m]) for m in metrics)])
        header = ["Method", *(METRICS[metric].label for metric in metrics)]
        return Table(name, title, note, header, rows, marks_best=True)

    def significance(self) -> Iterator[Table]:
        rows: list[list[Cell]] = [
            [
                self.report.names[place.method],
                *map(percent, (place.gap, *place.gap_interval)),
                *(place.normality_p, place.test or "none", place.p, place.holm_p),
                "yes" if place.is_beaten else "no",
            ]
            for place in self.places[1:]
        ]
        p_values = ["Shapiro-Wilk p", "p", "Holm p"]
        if rows:
            yield Table(
                "significance",
                f"{self.report.names[self.winner]} against each other method, by {self.label}",
                f"A paired t-test where the differences pass Shapiro-Wilk at {NORMALITY_LEVEL}, "
                f"and otherwise Wilcoxon's signed-rank test; two-sided, at {LEVEL}.",
                [
                    "Method",
                    "Behind by",
                    "From",
                    "To",
                    p_values[0],
                    "Test",
                    *p_values[1:],
                    "Significant",
                ],
                rows,
                styles=dict.fromkeys(p_values, ".2g"),
            )

    def people(self) -> Iterator[Table]:
        yield from (Table(**table) for table in self.summary["annotators"])
        if sides := self.summary["suggestions"]:
            given, withheld = sides
            yield Table(
                "suggestions",
                f"{self.label} with and without suggestions",
                f"On {counted(given['items'], self.report.noun)} annotated with suggestions, and "
                f"{withheld['items']:,} without. Suggestions flatter the methods that made them.",
                ["Method", "With", "Without"],
                [
                    [name, *(percent(side["means"][n][self.column]) for side in sides)]
                    for n, name in enumerate(self.report.names)
                ],
                chart="bars",
                unit=f"{self.label}, %",
            )

    def corpus(self) -> list[Table]:
        return [Table(**table) for table in self.summary["corpus"]]

    def tables(self) -> dict[str, Table]:
        """Every table by its name, those of finished studies included."""
        if not self.places:
            return {}
        studied = self.report.studies.values_list("tables", flat=True)
        tables = [self.leaderboard(), *self.scores(), *self.significance(), *self.people()]
        tables += [*self.corpus(), *(Table(**table) for own in studied for table in own or ())]
        return {table.name: table for table in tables}
