"""What a reader must know before trusting a report's numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corpus.templatetags.components import counted
from evaluation.models import Status
from evaluation.reports.reading import Reading


@dataclass(frozen=True)
class Caveat:
    text: str
    show: str = ""
    """The filter in `evaluation.reports.items.FILTERS` that lists the items concerned."""


def caveats_of(reading: Reading) -> Iterator[Caveat]:
    report, summary = reading.report, reading.summary
    if not summary:
        return

    def items(count: int) -> str:
        return counted(count, report.noun)

    def each(counts: Sequence[int]) -> str:
        return "; ".join(
            f"{name}: {n:,}" for name, n in zip(report.names, counts, strict=True) if n
        )

    if count := reading.count(Status.LEARNED):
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
    if count := reading.count(Status.NO_GOLD):
        where = " in the text" if report.present_only else ""
        yield Caveat(f"Not scored, having no gold phrase{where}: {items(count)}.", "no_gold")
    if count := reading.count(Status.GONE):
        yield Caveat(f"Not scored, having been deleted: {items(count)}.", "gone")
    if report.suggested and reading.scored:
        unseen = [c["name"] for c in report.contestants if c["method"] not in report.suggested]
        if unseen:
            yield Caveat(
                f"Not among the suggestions that annotators saw: {', '.join(unseen)}. "
                "The gold favours the methods that were."
            )
