"""A lesson's job: read the gold, learn, judge, and adopt what is better."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction

from annotation.engine.gold_item import GoldItem
from corpus.batches import in_batches
from corpus.errors import InputError
from corpus.jobs.steps import Step, report_progress, slow
from corpus.models import Job
from evaluation.gold.sources import as_gold, languages_in, read_gold
from evaluation.learning.documents import adapt_ranker
from evaluation.learning.groups import Placed, tune_alpha, tune_contrast
from evaluation.learning.judging import CUTOFFS
from evaluation.lessons.adoption import adopt, learned_by, run_in_use
from evaluation.metrics.matching import Answer
from evaluation.models import Lesson
from evaluation.reports.texts import Texts
from extraction.methods import DEFAULT_METHOD
from extraction.runs.recipes import extractor_of, settings_of
from extraction.runs.results import ranking_step
from groups.store.tuning import save_tuning

Progress = Callable[[float], object]
# More teach little more, and all are held in memory.
MOST_ITEMS = 1000
READ_AT_ONCE = 200


@slow
def teach(job: Job, _: list[None]) -> list[Step]:
    if not (lesson := Lesson.objects.filter(pk=job.params["lesson"]).first()):
        return []
    if lesson.trials is None:
        shown = 0

        def progress(fraction: float) -> None:
            nonlocal shown
            if (percent := int(100 * fraction)) > shown:
                report_progress(job, shown := percent, 100)

        (teach_contrast if lesson.member_kind else teach_ranker)(lesson, usable(lesson), progress)
        report_progress(job, 0, 0)
    if lesson.run and not lesson.campaign:
        # Its phrases are all there before any page turns to them.
        return [ranking_step(lesson.run, job.collection.documents.all()), Step(conclude)]
    return [Step(conclude)]


def conclude(job: Job, _: list[None]) -> None:
    lesson = Lesson.objects.filter(pk=job.params["lesson"]).first()
    # It was judged against the earlier run. If a manager has chosen another since, that stands.
    if lesson and (lesson.tuning or (lesson.run and lesson.previous_run == run_in_use(lesson))):
        adopt(lesson, lesson.created_by)


def usable(lesson: Lesson) -> list[GoldItem]:
    """Without what the shipped model learned from, where it seems better than it is."""
    items = read_gold(lesson.collection, lesson.gold, lesson.split).items
    lesson.offered = len(items)
    lesson.save(update_fields=["offered"])
    items = [item for item in items if item.member_id and Answer.of(as_gold(item, {}))]
    new, lesson.known = [], 0
    for some in in_batches(items, READ_AT_ONCE):
        texts = Texts(lesson, some)
        known = texts.known_to_contrast if lesson.member_kind else texts.known_to_ranker
        lesson.known += sum(item.member_id in known for item in some)
        new += [item for item in some if item.member_id not in known and not texts.is_gone(item)]
    count = min(MOST_ITEMS, len(new))
    return [new[n * len(new) // count] for n in range(count)]


def teach_ranker(lesson: Lesson, items: Sequence[GoldItem], progress: Progress) -> None:
    if not (current := run_in_use(lesson)):
        raise InputError("There is no default method to improve on yet.")
    # After an upgrade the shipped run stands in, but the settings are those of the one it replaced.
    pattern = (lesson.repeats and lesson.repeats.run) or current
    records = Texts(lesson, items).records
    items = [item for item in items if records[item.member_id]]
    # By its id, the adapted ranker knows a document again after an edit.
    documents = {
        item.member_id: replace(
            records[item.member_id][0], id=item.external_id or str(item.member_id)
        )
        for item in items
    }
    extract = extractor_of(current, top=max(CUTOFFS)).extract
    languages = languages_in(lesson.collection)
    trial, adapted = adapt_ranker(
        [documents[item.member_id] for item in items],
        [as_gold(item, languages) for item in items],
        lambda document: [keyphrase.phrase for keyphrase in extract(document).keyphrases],
        settings_of(pattern),
        progress,
    )
    with transaction.atomic():
        if adapted:
            kept = ("language", "top") if pattern.method == DEFAULT_METHOD else ("language",)
            lesson.run = lesson.collection.runs.create(
                name=f"Ranker, learned from {len(items):,} of {lesson.gold_label}"[:200],
                method=DEFAULT_METHOD,
                settings={
                    name: pattern.settings[name] for name in kept if name in pattern.settings
                },
                model=adapted.to_bytes(),
                learned_from=sorted(documents),
                job=lesson.job,
            )
        lesson.previous_run, lesson.used = current, len(items)
        # An adapted ranker lists each document by a model that did not see it.
        seen = set() if current.method == DEFAULT_METHOD else set(current.learned_from)
        lesson.trials = [["The ranker", asdict(trial.admitting(len(seen & documents.keys())))]]
        lesson.save()


def teach_contrast(lesson: Lesson, items: Sequence[GoldItem], progress: Progress) -> None:
    texts = Texts(lesson, items)
    scope, placed, background = texts.scope, place(texts, items), texts.background
    trial, model = tune_contrast(placed, background, progress)
    tuned: dict[str, Any] = learned_by(scope.knowledge.tuning)
    members, seen = {p.member.id for p in placed}, set(tuned["learned_from"].get(scope.kind, ()))
    trial = trial.admitting(len(members & seen) if tuned["model"] else 0)
    # Someone who was merged since freezing goes by another id in other gold.
    members |= {item.person_id for item in items if item.person_id and item.member_id in members}
    trials, alpha = [["Contrast", asdict(trial)]], None
    if background.hierarchy and background.hierarchy.network:
        trial, alpha = tune_alpha(placed, background, scope.knowledge.alpha)
        trials.append(
            [f"hScore's alpha{'' if alpha is None else f', now {alpha:g}'}", asdict(trial)]
        )
    with transaction.atomic():
        if model or alpha is not None:
            tuned |= {"model": model.to_bytes()} if model else {}
            tuned |= {} if alpha is None else {"alpha": alpha}
            tuned["learned_from"] = tuned["learned_from"] | {scope.kind: members | seen}
            name = f"Learned from {lesson.gold_label}"
            lesson.tuning = save_tuning(lesson.collection, name, user=lesson.created_by, **tuned)
        lesson.trials, lesson.used = trials, len(placed)
        lesson.save()


def place(texts: Texts, items: Sequence[GoldItem]) -> list[Placed]:
    """Those that have a text and a peer."""
    one_of_each = {(item.peers_id, item.group_id): item for item in items}
    peers = {group: texts.peers_of(item) for group, item in one_of_each.items()}
    placed = [
        Placed(
            texts.members[item.member_id], peers[item.peers_id, item.group_id], as_gold(item, {})
        )
        for item in items
    ]
    return [
        each for each in placed if each.member.has_text and each.peers.count_without(each.member)
    ]
