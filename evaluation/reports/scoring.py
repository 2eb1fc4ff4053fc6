"""Scoring a batch of a report's items."""

from collections.abc import Sequence
from typing import Any, TypedDict

from corpus.models import Job
from evaluation.metrics.annotators import against_each_other, against_each_person
from evaluation.metrics.corpus_figures import Figures
from evaluation.metrics.matching import Answer, Gold
from evaluation.metrics.table import measure
from evaluation.models import Report, ReportItem, Status
from evaluation.reports.contestants import Guess, chosen_contestants
from evaluation.reports.texts import Texts

UPDATED_FIELDS = ["status", "has_failure", "guesses", "scores", "facts"]


class Facts(TypedDict, total=False):
    """`learned`, `failed` and `stale` list the contestants that this is true of."""

    learned: list[int]
    failed: list[int]
    stale: list[int]
    figures: dict[str, Any]
    people: dict[str, list[float]]
    methods_against_people: list[list[float]]


def score_items(job: Job, item_ids: list[int]) -> None:
    if not (report := Report.objects.filter(pk=job.params["report"]).first()):
        return
    contestants = chosen_contestants(job.collection, report.member_kind, report.choices)
    items = list(report.items.filter(pk__in=item_ids))
    texts = Texts(report, items)
    for item in items:
        item.status = Status.GONE if texts.is_gone(item) else Status.WAITING
    living = [item for item in items if item.status != Status.GONE]
    guesses = [contestant.guess(living, texts) for contestant in contestants]
    for item, *own in zip(living, *guesses, strict=True):
        score_item(report, item, own, texts)
    ReportItem.objects.bulk_create(
        items, update_conflicts=True, unique_fields=["id"], update_fields=UPDATED_FIELDS
    )


def score_item(report: Report, item: ReportItem, guesses: Sequence[Guess], texts: Texts) -> None:
    learned = [n for n, guess in enumerate(guesses) if guess.is_learned]
    answer = Answer.of(Gold(**item.gold), report.matching)
    figures = Figures.of(texts.records[item.member_id], answer)
    if report.present_only:
        answer = answer.only(figures.in_text)
    facts = Facts(learned=learned, figures=vars(figures))
    item.facts, item.guesses = facts, [list(guess.phrases) for guess in guesses]
    if not answer:
        item.status = Status.NO_GOLD
    elif learned and not report.include_learned:
        item.status = Status.LEARNED
    else:
        facts["failed"] = [n for n, guess in enumerate(guesses) if not guess.phrases]
        facts["stale"] = [n for n, guess in enumerate(guesses) if guess.is_stale]
        facts |= people_facts(report, item, answer.language)
        item.scores = [measure(guess.phrases, answer) for guess in guesses]
        item.status, item.has_failure = Status.SCORED, bool(facts["failed"])


def people_facts(report: Report, item: ReportItem, language: str) -> Facts:
    people = {
        name: answer
        for name, phrases in item.chosen_by.items()
        if (answer := Answer.of(Gold(phrases, language=language), report.matching))
    }
    if len(people) < 2:
        return Facts()
    methods = [against_each_person(phrases, people) for phrases in item.guesses]
    return Facts(people=against_each_other(people), methods_against_people=methods)
