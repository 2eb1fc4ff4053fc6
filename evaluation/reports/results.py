"""What a finished report says, for its pages, its exports and the API: its tables, what a reader
must know before trusting them, and its items as that reader may see them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q

from annotation.blindness import Blindfold
from common.components import counted
from common.errors import InputError
from corpus.access import blinded_documents
from corpus.models import Authorship, User
from evaluation.metrics.matching import MATCHINGS
from evaluation.metrics.table import DEFAULT_METRIC, METRICS, Metric
from evaluation.models import ItemStatus, Report, ReportItem, ReportItemQuerySet
from evaluation.statistics import LEVEL, NORMALITY_LEVEL, RESAMPLES, SEED, LeaderboardPlace, verdict
from evaluation.tables.table import Cell, ResultTable, percent
from groups.models import Kind

AT_CUTOFFS = [f"{kind}@{cutoff}" for cutoff in (5, 10, 15) for kind in ("p", "r", "f1")]

FILTERS = {
    "scored": ("Scored", Q(status=ItemStatus.SCORED)),
    "failed": ("A method failed", Q(has_failure=True)),
    "changed": ("Changed since", Q(has_changed=True, status=ItemStatus.SCORED)),
    **{
        s.value: (s.label, Q(status=s))
        for s in (ItemStatus.LEARNED, ItemStatus.NO_GOLD, ItemStatus.GONE)
    },
}


@dataclass(frozen=True)
class ReportResults:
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

    def count(self, status: ItemStatus) -> int:
        return int(self.summary.get("counts", {}).get(status, 0))

    @property
    def scored(self) -> int:
        return self.count(ItemStatus.SCORED)

    @property
    def label(self) -> str:
        return METRICS[self.metric].label

    @cached_property
    def places(self) -> list[LeaderboardPlace]:
        """Empty while the report runs, and if there was nothing to evaluate."""
        return [
            LeaderboardPlace(**place)
            for place in self.summary.get("boards", {}).get(self.metric, ())
        ]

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

    def leaderboard(self) -> ResultTable:
        names = self.report.names
        return ResultTable(
            "leaderboard",
            f"Leaderboard by {self.label}",
            f"With 95% bootstrap intervals ({RESAMPLES:,} resamples, seed {SEED}).",
            ["Method", self.label, "From", "To"],
            [[names[p.method], *map(percent, (p.mean, *p.interval))] for p in self.places],
            chart="intervals",
            unit=f"{self.label}, %",
        )

    def scores(self) -> Iterator[ResultTable]:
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

    def _scores(self, name: str, title: str, note: str, metrics: list[str]) -> ResultTable:
        rows: list[list[Cell]] = []
        for place in self.places:
            means = self.means(place.method)
            rows.append([self.report.names[place.method], *(percent(means[m]) for m in metrics)])
        header = ["Method", *(METRICS[metric].label for metric in metrics)]
        return ResultTable(name, title, note, header, rows, marks_best=True)

    def significance(self) -> Iterator[ResultTable]:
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
            yield ResultTable(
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

    def people(self) -> Iterator[ResultTable]:
        yield from (ResultTable(**table) for table in self.summary["annotators"])
        if sides := self.summary["suggestions"]:
            given, withheld = sides
            yield ResultTable(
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

    def corpus(self) -> list[ResultTable]:
        return [ResultTable(**table) for table in self.summary["corpus"]]

    def tables(self) -> dict[str, ResultTable]:
        """Every table by its name, those of finished studies included."""
        if not self.places:
            return {}
        studied = self.report.studies.values_list("tables", flat=True)
        tables = [self.leaderboard(), *self.scores(), *self.significance(), *self.people()]
        tables += [
            *self.corpus(),
            *(ResultTable(**table) for own in studied for table in own or ()),
        ]
        return {table.name: table for table in tables}


@dataclass(frozen=True)
class Caveat:
    text: str
    show: str = ""
    """The filter in `FILTERS` that lists the items concerned."""


def caveats_of(results: ReportResults) -> Iterator[Caveat]:
    report, summary = results.report, results.summary
    if not summary:
        return

    def items(count: int) -> str:
        return counted(count, report.noun)

    def each(counts: Sequence[int]) -> str:
        return "; ".join(
            f"{name}: {n:,}" for name, n in zip(report.names, counts, strict=True) if n
        )

    if count := results.count(ItemStatus.LEARNED):
        text = f"Left out for every method: {items(count)} that a model learned from"
        yield Caveat(f"{text} ({each(summary['learned'])}).", "learned")
    if count := summary["included"]:
        text = f"The scores count {items(count)} that a model learned from, which flatters it"
        yield Caveat(f"{text} ({each(summary['learned'])}).")
    if any(summary["failed"]):
        text = (
            f"Where a method failed or gave no phrases, it scores zero ({each(summary['failed'])})."
        )
        yield Caveat(text, "failed")
    if count := summary["changed"]:
        what = "text or group" if report.member_kind else "text"
        yield Caveat(
            f"The {what} of {items(count)} has changed since its gold was made.", "changed"
        )
    if any(summary["stale"]):
        yield Caveat(
            f"Some results are for a text that was edited later ({each(summary['stale'])})."
        )
    if report.unfinished:
        yield Caveat(f"Not scored, being unfinished: {items(report.unfinished)}.")
    if count := results.count(ItemStatus.NO_GOLD):
        where = " in the text" if report.present_only else ""
        yield Caveat(f"Not scored, having no gold phrase{where}: {items(count)}.", "no_gold")
    if count := results.count(ItemStatus.GONE):
        yield Caveat(f"Not scored, having been deleted: {items(count)}.", "gone")
    if report.suggested and results.scored:
        unseen = [c["name"] for c in report.contestants if c["method"] not in report.suggested]
        if unseen:
            yield Caveat(
                f"Not among the suggestions that annotators saw: {', '.join(unseen)}. "
                "The gold favours the methods that were."
            )


def visible_items(report: Report, user: User) -> ReportItemQuerySet:
    """Without those whose gold the user must not see while a campaign is open."""
    hidden = blinded_documents(user, report.collection)
    if not hidden.exists():
        return report.items.all()
    items = report.items.exclude(document__in=hidden)
    if report.member_kind == Kind.PERSON:
        authors = Authorship.objects.filter(document__in=hidden).values("person")
        items = items.exclude(person__in=authors).exclude(person=None)
    # People, whose papers may have gone to others since, and documents that were deleted.
    untraced = list(items.filter(document=None).values_list("pk", "papers", "label"))
    if not untraced:
        return items
    blindfold = Blindfold(user, report.collection)
    covered = []
    for pk, papers, label in untraced:
        title = label.rpartition(" · ")[0] if report.member_kind else label
        if blindfold.covers(papers or (), title):
            covered.append(pk)
    return items.exclude(pk__in=covered)


def scores_of(items: Iterable[ReportItem], column: int) -> list[tuple[ReportItem, list[float]]]:
    """Each item with each contestant's score in percent, if it was scored."""
    return [(item, [percent(own[column]) for own in item.scores]) for item in items]


def item_rows(report: Report, user: User) -> Iterator[list[Cell]]:
    """Every score of every method on every item, under a header."""
    yield ["id", "item", "method", *report.metrics, "phrases"]
    items = visible_items(report, user).scored()
    for name, label, scores, guesses in items.values_list(
        "document__external_id", "label", "scores", "guesses"
    ).iterator():
        for method, own, phrases in zip(report.names, scores, guesses, strict=True):
            yield [name or "", label, method, *own, "; ".join(phrases)]
