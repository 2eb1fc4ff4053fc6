"""Making a report: starting it, scoring its items in batches, and adding them up."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any, TypedDict

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from annotation.gold import changes_since, version_named
from annotation.labels.gold import GoldItem
from common.errors import InputError
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, step
from corpus.models import Collection, Job, User
from evaluation.gold import Texts, as_gold, awaited_jobs, languages_in, read_gold, source_in
from evaluation.metrics.matching import DEFAULT_MATCHING, MATCHINGS, AnswerKey, GoldPhrases
from evaluation.metrics.presence import Figures
from evaluation.metrics.table import METRICS, against_each_other, against_each_person, measure
from evaluation.models import ItemStatus, Report, ReportItem
from evaluation.reports.contestants import Guess, chosen_contestants, contestants_in
from evaluation.statistics import leaderboards
from evaluation.tables.table import SPREAD, Cell, ResultTable, percent, spread

MOST_CONTESTANTS = 30
ITEMS_A_BATCH = {"": 400, "document": 100, "person": 25}

UPDATED_FIELDS = ["status", "has_failure", "guesses", "scores", "facts"]

NAMED_ANNOTATORS = 15
LONGEST_COUNTED = 7


@transaction.atomic
def start_report(
    collection: Collection,
    gold: str = "",
    contestants: Sequence[str] | None = None,
    *,
    matching: str = DEFAULT_MATCHING,
    split: str = "",
    present_only: bool = False,
    include_learned: bool = False,
    user: User | None = None,
) -> Report:
    """`gold` is a key of `sources_in`, and each contestant one of `contestants_in`."""
    source = source_in(collection, gold, split)
    if contestants is None:
        known = contestants_in(collection, source.member_kind)
        contestants = [choice for choice, each in known.items() if not each.has_learned]
    chosen = chosen_contestants(collection, source.member_kind, list(dict.fromkeys(contestants)))
    if not 0 < len(chosen) <= MOST_CONTESTANTS:
        raise InputError(f"Choose between 1 and {MOST_CONTESTANTS} methods to score.")
    if matching not in MATCHINGS:
        raise InputError(f"Match phrases by one of {', '.join(MATCHINGS)}.")
    names = distinct_names([each.name for each in chosen])
    report = collection.reports.create(
        gold=source.choice,
        gold_label=source.label,
        member_kind=source.member_kind,
        contestants=[
            {"choice": each.choice, "name": name, "method": each.method_name}
            for each, name in zip(chosen, names, strict=True)
        ],
        matching=matching,
        split=split,
        present_only=present_only,
        include_learned=include_learned,
        created_by=user,
    )
    after = [*awaited_jobs(source.member_kind), *filter(None, (each.job_key for each in chosen))]
    params, link = {"report": report.pk}, report.get_absolute_url()
    report.job = start_job(collection, str(report), plan, params, after=after, link=link, user=user)
    report.save(update_fields=["job"])
    return report


def repeat_report(report: Report, user: User | None = None, **changes: bool) -> Report:
    """A new report with the same choices, but for `present_only` or `include_learned`."""
    return start_report(
        report.collection,
        report.gold,
        report.choices,
        matching=report.matching,
        split=report.split,
        user=user,
        **{"present_only": report.present_only, "include_learned": report.include_learned}
        | changes,
    )


def distinct_names(names: Sequence[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name} ({seen[name]})"


@step("reports.plan")
def plan(job: Job, _: list[None]) -> list[Step]:
    if not (report := Report.objects.filter(pk=job.params["report"]).first()):
        return []
    gold = read_gold(job.collection, report.gold, report.split)
    contestants = chosen_contestants(job.collection, report.member_kind, report.choices)
    for stored, contestant in zip(report.contestants, contestants, strict=True):
        stored["provenance"] = contestant.provenance()
    report.unfinished = gold.unfinished
    report.suggested = sorted({name for item in gold.items for name in item.suggested_by or ()})
    rows = list(rows_for(report, gold.items))
    with transaction.atomic():
        report.save(update_fields=["contestants", "unfinished", "suggested"])
        report.items.all().delete()
        ids = [row.pk for row in ReportItem.objects.bulk_create(rows, batch_size=2000)]
    return [Step(score_items, ids, ITEMS_A_BATCH[report.member_kind], ReportItem), Step(summarise)]


def rows_for(report: Report, items: Sequence[GoldItem]) -> Iterator[ReportItem]:
    languages = languages_in(report.collection)
    if version_named(report.collection, report.gold):
        changed = {id(item) for item in items if not item.is_frozen_as_annotated}
    else:
        # Gold that is derived has no texts of its own to compare with.
        annotated = [item for item in items if item.texts]
        changed = set(map(id, changes_since(report.collection, annotated).texts))
    # A group's members stay together, so that a batch ranks them at once.
    for item in sorted(items, key=lambda item: item.peers.name if item.peers else ""):
        peers = item.peers
        yield ReportItem(
            report=report,
            document_id=item.document_id,
            person_id=item.person_id,
            group_id=item.group_id,
            member_number=item.member_number,
            papers=item.papers,
            peers_id=item.peers_id,
            label=f"{item.label} · {peers.name}" if peers else item.label,
            gold=vars(as_gold(item, languages)),
            chosen_by=item.by_annotator,
            had_suggestions=None if item.suggested_by is None else bool(item.suggested_by),
            has_changed=id(item) in changed,
        )


class Facts(TypedDict, total=False):
    """`learned`, `failed` and `stale` list the contestants that this is true of."""

    learned: list[int]
    failed: list[int]
    stale: list[int]
    figures: dict[str, Any]
    people: dict[str, list[float]]
    methods_against_people: list[list[float]]


@step("reports.score")
def score_items(job: Job, item_ids: list[int]) -> None:
    if not (report := Report.objects.filter(pk=job.params["report"]).first()):
        return
    contestants = chosen_contestants(job.collection, report.member_kind, report.choices)
    items = list(report.items.filter(pk__in=item_ids))
    texts = Texts(report, items)
    for item in items:
        item.status = ItemStatus.GONE if texts.is_gone(item) else ItemStatus.WAITING
    living = [item for item in items if item.status != ItemStatus.GONE]
    guesses = [contestant.guess(living, texts) for contestant in contestants]
    for item, *own in zip(living, *guesses, strict=True):
        score_item(report, item, own, texts)
    ReportItem.objects.bulk_create(
        items, update_conflicts=True, unique_fields=["id"], update_fields=UPDATED_FIELDS
    )


def score_item(report: Report, item: ReportItem, guesses: Sequence[Guess], texts: Texts) -> None:
    learned = [n for n, guess in enumerate(guesses) if guess.is_learned]
    answer = AnswerKey.of(GoldPhrases(**item.gold), report.matching)
    figures = Figures.of(texts.records[item.member_id], answer)
    if report.present_only:
        answer = answer.only(figures.in_text)
    facts = Facts(learned=learned, figures=vars(figures))
    item.facts, item.guesses = facts, [list(guess.phrases) for guess in guesses]
    if not answer:
        item.status = ItemStatus.NO_GOLD
    elif learned and not report.include_learned:
        item.status = ItemStatus.LEARNED
    else:
        facts["failed"] = [n for n, guess in enumerate(guesses) if not guess.phrases]
        facts["stale"] = [n for n, guess in enumerate(guesses) if guess.is_stale]
        facts |= _people_facts(report, item, answer.language)
        item.scores = [measure(guess.phrases, answer) for guess in guesses]
        item.status, item.has_failure = ItemStatus.SCORED, bool(facts["failed"])


def _people_facts(report: Report, item: ReportItem, language: str) -> Facts:
    people = {
        name: answer
        for name, phrases in item.chosen_by.items()
        if (answer := AnswerKey.of(GoldPhrases(phrases, language=language), report.matching))
    }
    if len(people) < 2:
        return Facts()
    methods = [against_each_person(phrases, people) for phrases in item.guesses]
    return Facts(people=against_each_other(people), methods_against_people=methods)


@step("reports.summarise")
def summarise(job: Job, _: list[None]) -> None:
    if not (report := Report.objects.filter(pk=job.params["report"]).first()):
        return
    counts = Counter(report.items.values_list("status", flat=True))
    if waiting := counts[ItemStatus.WAITING]:
        raise InputError(f"{waiting:,} items could not be scored, so there is no leaderboard.")
    rows = report.items.scored().values_list("scores", "facts", "had_suggestions", "has_changed")
    arrays, facts, suggested, changed = [], [], [], 0
    for scores, own, had_suggestions, has_changed in rows.iterator():
        arrays.append(np.array(scores))
        facts.append(own)
        suggested.append(had_suggestions)
        changed += has_changed
    left_out = report.items.filter(status=ItemStatus.LEARNED).values_list("facts", flat=True)
    summary: dict[str, Any] = {
        "metrics": list(METRICS),
        "counts": counts,
        "changed": changed,
        "included": sum(bool(own["learned"]) for own in facts),
        "learned": _by_contestant(report, [*facts, *left_out], "learned"),
        "failed": _by_contestant(report, facts, "failed"),
        "stale": _by_contestant(report, facts, "stale"),
    }
    if arrays:
        everything = np.array(arrays)
        boards = leaderboards(everything)
        summary["boards"] = {name: list(map(vars, places)) for name, places in boards.items()}
        summary["suggestions"] = _by_suggestions(everything, suggested)
        summary["annotators"] = list(map(asdict, _annotator_tables(report, facts)))
        summary["corpus"] = list(map(asdict, _corpus_tables(report, [f["figures"] for f in facts])))
    Report.objects.filter(pk=report.pk).update(summary=summary)


def _by_contestant(report: Report, facts: Sequence[Any], name: str) -> list[int]:
    counts = Counter(contestant for own in facts for contestant in own[name])
    return [counts[n] for n in range(len(report.contestants))]


def _by_suggestions(scores: NDArray, suggested: Sequence[bool | None]) -> list[dict[str, Any]]:
    """Empty unless some items were annotated with suggestions, and some without."""
    sides = [scores[[each is wanted for each in suggested]] for wanted in (True, False)]
    if not all(map(len, sides)):
        return []
    return [{"items": len(side), "means": side.mean(axis=0).tolist()} for side in sides]


def _annotator_tables(report: Report, facts: Sequence[Facts]) -> Iterator[ResultTable]:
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
    yield ResultTable(
        "annotators",
        "Annotators against each other",
        "Each annotator is scored with each colleague in turn as the gold. So is each method, "
        "with as many phrases as the annotators chose.",
        ["Scored", f"{report.noun.capitalize()}s", "P", "R", "F1"],
        rows,
    )


def _corpus_tables(report: Report, figures: Sequence[dict[str, Any]]) -> Iterator[ResultTable]:
    shares = {
        "In title or abstract": "in_summary",
        "In the full text": "in_text",
        "With a stop word": "has_stop_word",
    }
    yield ResultTable(
        "gold-shares",
        "Where the gold is found",
        f"The percentage of each {report.noun}'s gold phrases, matched by stems.",
        ["Gold phrases", *SPREAD],
        [[label, *spread(100 * fmean(f[name]) for f in figures)] for label, name in shares.items()],
        chart="boxes",
        unit="% of gold phrases",
    )
    yield ResultTable(
        "gold-counts",
        "How much gold there is",
        f"The number of gold phrases for each {report.noun}.",
        ["Count", *SPREAD],
        [["Gold phrases", *spread(len(f["lengths"]) for f in figures)]],
        chart="boxes",
        unit="phrases",
    )
    lengths = Counter(min(length, LONGEST_COUNTED) for f in figures for length in f["lengths"])
    yield ResultTable(
        "gold-lengths",
        "How long gold phrases are",
        "The number of gold phrases of each length.",
        ["Words", "Gold phrases"],
        [[f"{n}{' or more' * (n == LONGEST_COUNTED)}", lengths[n]] for n in sorted(lengths)],
        chart="bars",
        unit="gold phrases",
    )
