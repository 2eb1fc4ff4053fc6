"""Learning from gold. A lesson reads the gold, learns, judges, and adopts what is better.

What was adopted can be rolled back.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db import transaction

from annotation.labels.gold import GoldItem
from annotation.models import Campaign
from common.batches import in_batches
from common.errors import InputError
from corpus.jobs.control import start_job
from corpus.jobs.steps import Step, report_progress, step
from corpus.models import Collection, Job, User
from evaluation.gold import (
    GoldSource,
    Texts,
    as_gold,
    awaited_jobs,
    languages_in,
    read_gold,
    source_in,
)
from evaluation.learners.groups import Placed, learn_alpha, learn_contrast
from evaluation.learners.ranker import learn_ranker
from evaluation.learners.trials import CUTOFFS, FOLDS, MEASURE, Trial
from evaluation.metrics.matching import AnswerKey
from evaluation.models import Lesson
from evaluation.tables.table import ResultTable, percent
from extraction.methods import DEFAULT_METHOD
from extraction.models import Run
from extraction.recipes import can_run, extractor_of, settings_of
from extraction.results import ranking_step
from extraction.runs import hand_over, make_default
from groups.learning import activate_tuning, active_tuning, save_tuning
from groups.methods.contrast_model import ContrastModel, shipped_model
from groups.models import Tuning

Progress = Callable[[float], object]
# Little is learned from more, and all are held in memory.
MOST_ITEMS = 1000
READ_AT_ONCE = 200

LEARNING_JOB = "learning"


def learned_by(tuning: Tuning | None) -> dict[str, Any]:
    if not tuning:
        return {"model": None, "alpha": None, "learned_from": {}}
    model = bytes(tuning.model) if tuning.model else None
    return {"model": model, "alpha": tuning.alpha, "learned_from": tuning.learned_from}


def retune(collection: Collection, name: str, user: User | None, **changes: Any) -> None:
    """Change part of the tuning in use, and keep the rest."""
    now = active_tuning(collection)
    kept: dict[str, Any] = learned_by(now) | {"method": now.method if now else ""}
    activate_tuning(collection, save_tuning(collection, name, user=user, **kept | changes))


def run_in_use(lesson: Lesson) -> Run | None:
    """The run that the lesson's would replace."""
    suggesting = lesson.campaign and lesson.campaign.suggesting_run
    return suggesting or Run.objects.default_of(lesson.collection)


def is_in_use(lesson: Lesson) -> bool:
    if tuning := lesson.tuning:
        now = active_tuning(lesson.collection)
        return bool(now and (now.model_version, now.alpha) == (tuning.model_version, tuning.alpha))
    return lesson.run is not None and lesson.run == run_in_use(lesson)


def is_outdated(lesson: Lesson) -> bool:
    """Whether its model was learned on top of one that is no longer shipped."""
    if lesson.tuning and (stored := lesson.tuning.model):
        # Learning adds trees after the shipped ones.
        leaves = ContrastModel.from_bytes(stored).forest.leaves.tobytes()
        return not leaves.startswith(shipped_model().forest.leaves.tobytes())
    return lesson.run is not None and not can_run(lesson.run)


@transaction.atomic
def adopt(lesson: Lesson, user: User | None = None) -> None:
    if not lesson.has_model:
        raise InputError("Only a model that proved better can be adopted.")
    if is_in_use(lesson):
        return
    if is_outdated(lesson):
        raise InputError("An upgrade has outdated this model. Learn from its gold again.")
    if lesson.tuning:
        lesson.previous_tuning = active_tuning(lesson.collection)
        retune(lesson.collection, lesson.tuning.name, user, **learned_by(lesson.tuning))
    else:
        lesson.previous_run = (
            lesson.campaign.suggesting_run if lesson.campaign else run_in_use(lesson)
        )
        _use(lesson, lesson.run)
    lesson.is_rolled_back = False
    lesson.save()


@transaction.atomic
def roll_back(lesson: Lesson, user: User | None = None) -> None:
    if not is_in_use(lesson):
        raise InputError("This model is not in use, so there is nothing to roll back.")
    if lesson.tuning:
        retune(lesson.collection, "Rolled back", user, **learned_by(lesson.previous_tuning))
    else:
        previous = lesson.previous_run
        _use(lesson, previous if previous and can_run(previous) else None)
    lesson.is_rolled_back = True
    lesson.save()


def _use(lesson: Lesson, run: Run | None) -> None:
    if campaign := lesson.campaign:
        campaign.suggesting_run = run
        Campaign.objects.filter(pk=campaign.pk).update(suggesting_run=run)
    else:
        make_default(run or lesson.collection.runs.get(method=DEFAULT_METHOD, is_automatic=True))


@step("learning.learn", slow=True)
def learn(job: Job, _: list[None]) -> list[Step]:
    if not (lesson := Lesson.objects.filter(pk=job.params["lesson"]).first()):
        return []
    if lesson.trials is None:
        shown = 0

        def progress(fraction: float) -> None:
            nonlocal shown
            if (percent := int(100 * fraction)) > shown:
                report_progress(job, shown := percent, 100)

        (learn_for_groups if lesson.member_kind else learn_for_documents)(
            lesson, usable(lesson), progress
        )
        report_progress(job, 0, 0)
    if lesson.run and not lesson.campaign:
        # Its phrases are all there before any page turns to them.
        return [
            ranking_step(lesson.run, job.collection.documents.all()),
            Step(conclude),
            Step(hand_over),
        ]
    return [Step(conclude)]


@step("learning.conclude")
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
    items = [item for item in items if item.member_id and AnswerKey.of(as_gold(item, {}))]
    new, lesson.known = [], 0
    for some in in_batches(items, READ_AT_ONCE):
        texts = Texts(lesson, some)
        known = texts.known_to_contrast if lesson.member_kind else texts.known_to_ranker
        lesson.known += sum(item.member_id in known for item in some)
        new += [item for item in some if item.member_id not in known and not texts.is_gone(item)]
    count = min(MOST_ITEMS, len(new))
    return [new[n * len(new) // count] for n in range(count)]


def learn_for_documents(lesson: Lesson, items: Sequence[GoldItem], progress: Progress) -> None:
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
    trial, adapted = learn_ranker(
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


def learn_for_groups(lesson: Lesson, items: Sequence[GoldItem], progress: Progress) -> None:
    texts = Texts(lesson, items)
    scope, placed, background = texts.scope, place(texts, items), texts.background
    trial, model = learn_contrast(placed, background, progress)
    tuned: dict[str, Any] = learned_by(scope.knowledge.tuning)
    members, seen = {p.member.id for p in placed}, set(tuned["learned_from"].get(scope.kind, ()))
    trial = trial.admitting(len(members & seen) if tuned["model"] else 0)
    # Someone who was merged since freezing goes by another id in other gold.
    members |= {item.person_id for item in items if item.person_id and item.member_id in members}
    trials, alpha = [["Contrast", asdict(trial)]], None
    if background.hierarchy and background.hierarchy.network:
        trial, alpha = learn_alpha(placed, background, scope.knowledge.alpha)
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


@transaction.atomic
def start_lesson(
    collection: Collection,
    gold: str = "",
    *,
    split: str = "",
    campaign: Campaign | None = None,
    user: User | None = None,
) -> Lesson:
    """What is learned is adopted if, and only if, it proves better than what is in use."""
    source = source_in(collection, gold, split)
    return queue_lesson(collection, source, split, campaign, user)


def queue_lesson(
    collection: Collection,
    source: GoldSource,
    split: str,
    campaign: Campaign | None,
    user: User | None,
    repeats: Lesson | None = None,
) -> Lesson:
    lesson = collection.lessons.create(
        gold=source.choice,
        gold_label=source.label,
        member_kind=source.member_kind,
        split=split,
        campaign=campaign,
        created_by=user,
        repeats=repeats,
    )
    lesson.job = start_job(
        collection,
        str(lesson),
        learn,
        {"lesson": lesson.pk},
        key=LEARNING_JOB,
        after=awaited_jobs(source.member_kind),
        link=lesson.get_absolute_url(),
        user=user,
    )
    lesson.save(update_fields=["job"])
    return lesson


@dataclass(frozen=True)
class Finding:
    subject: str
    trial: Trial
    curve: ResultTable | None


def findings_of(lesson: Lesson) -> Iterator[Finding]:
    for number, (subject, stored) in enumerate(lesson.trials or (), 1):
        trial = Trial(**stored)
        curve = ResultTable(
            f"curve-{number}",
            "Learning curve",
            f"The {MEASURE} on {lesson.noun}s that the model had not seen, by {FOLDS}-fold "
            "cross-validation. At 0 nothing has been learned.",
            [f"{lesson.noun.capitalize()}s learned from", "Learned", "Default at the time"],
            [[size, percent(score), percent(trial.current or 0)] for size, score in trial.curve],
            chart="lines",
            unit=f"{MEASURE}, %",
        )
        yield Finding(subject, trial, curve if trial.curve else None)
