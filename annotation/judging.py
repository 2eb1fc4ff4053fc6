"""Recording what a person decides. The workbench and the API both come through `record`."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import starmap

from django.db import transaction
from django.utils import timezone

from annotation.engine.commands import DECISIONS, LONGEST_COMMENT, LONGEST_PHRASE, Command, one_line
from annotation.engine.sheet import Decision, Sheet
from annotation.events import item_finished
from annotation.models import Action, Annotation, Judgement, Stage
from annotation.models.judgements import AnnotationQuerySet
from annotation.texts import revisions_of
from corpus.errors import InputError
from corpus.models import User

# A longer gap between two actions is taken for a break.
LONGEST_THOUGHT = 180
MOST_FOLLOWED = 100

Changes = dict[str, Decision | None]


def own_annotations(user: User) -> AnnotationQuerySet:
    return Annotation.objects.filter(user=user).select_related("item__campaign", "item__collection")


def sheet_of(annotation: Annotation, suggestions: Sequence[str] | None = None) -> Sheet:
    suggestions = annotation.suggestions if suggestions is None else suggestions
    decisions = starmap(Decision, annotation.judgements.values_list(*Judgement.DECISION_FIELDS))
    return Sheet(decisions, suggestions, annotation.item.language)


@transaction.atomic
def record(annotation: Annotation, commands: Sequence[Command]) -> list[str]:
    """Apply the commands in order, each at most once. Returns the reason for each refusal."""
    item = annotation.item
    annotation.refresh_from_db(from_queryset=Annotation.objects.select_for_update())
    annotation.item = item
    known = annotation.actions.filter(command_id__in=[command.id for command in commands])
    refusals = dict(known.order_by("number").values_list("command_id", "refusal"))
    if fresh := {command.id: command for command in commands if command.id not in refusals}:
        refusals |= _record_new(annotation, list(fresh.values()))
    return list(filter(None, refusals.values()))


def _record_new(annotation: Annotation, commands: list[Command]) -> dict[str, str]:
    if campaign := annotation.item.campaign:
        if not campaign.takes_work_from(annotation.user):
            raise InputError("This campaign is closed, or you are no longer one of its annotators.")
        annotation.claimed_until = campaign.claim_end()
    sheet = sheet_of(annotation)
    stored = set(sheet.decisions.values())
    refusals = {command.id: _apply(annotation, sheet, command).refusal for command in commands}
    _store(annotation, stored, list(sheet.decisions.values()))
    annotation.save()
    if any(command.kind == "finish" and not refusals[command.id] for command in commands):
        item_finished.send(annotation.item)
    return refusals


def _apply(annotation: Annotation, sheet: Sheet, command: Command) -> Action:
    """A refusal is logged too, or sending the command again could apply it out of turn."""
    before: Changes = {}
    refusal = ""
    try:
        if command.kind in STEPS:
            STEPS[command.kind](annotation, command)
        else:
            before = _decide(annotation, sheet, command)
    except InputError as error:
        refusal = str(error)
    annotation.version += 1
    annotation.seconds += min(max(command.milliseconds, 0), 1000 * LONGEST_THOUGHT) / 1000
    return annotation.actions.create(
        number=annotation.version,
        command_id=command.id,
        tab=command.tab,
        kind=command.kind,
        phrase=one_line(command.phrase)[:LONGEST_PHRASE],
        before={phrase: old and asdict(old) for phrase, old in before.items()},
        can_undo=command.kind in DECISIONS and not refusal,
        refusal=refusal,
    )


def _decide(annotation: Annotation, sheet: Sheet, command: Command) -> Changes:
    undone = _to_undo(annotation, command.other) if command.kind == "undo" else None
    if undone:
        changes = {phrase: old and Decision(**old) for phrase, old in undone.before.items()}
    else:
        changes = sheet.changes(command)
    _check_other_tabs(annotation, sheet, command, changes)
    if undone:
        undone.can_undo = False
        undone.save(update_fields=["can_undo"])
    if annotation.stage == Stage.SKIPPED:
        annotation.stage = Stage.OPEN
    return sheet.apply(changes)


def _to_undo(annotation: Annotation, command_id: str) -> Action:
    actions = annotation.actions.filter(can_undo=True).order_by("number")
    if action := (actions.filter(command_id=command_id) if command_id else actions).last():
        return action
    raise InputError("There is nothing to undo.")


def _unseen(annotation: Annotation, command: Command) -> list[Action]:
    """What was done elsewhere, and the command's tab has never shown."""
    if not command.tab or command.seen >= annotation.version:
        return []
    later = annotation.actions.filter(number__gt=max(command.seen, 0), refusal="")
    inherited = annotation.actions.filter(command_id__in=command.follows.split()[:MOST_FOLLOWED])
    shown_until = dict(inherited.values_list("tab", "number"))
    others = later.exclude(tab=command.tab)
    return [action for action in others if action.number > shown_until.get(action.tab, 0)]


def _check_other_tabs(
    annotation: Annotation, sheet: Sheet, command: Command, changes: Changes
) -> None:
    """A tab may not replace a decision that it has never shown."""
    theirs = {sheet.key(phrase) for each in _unseen(annotation, command) for phrase in each.before}
    for phrase, decision in changes.items():
        if (key := sheet.key(phrase)) in theirs and sheet.decisions.get(key) != decision:
            raise InputError(
                f"“{phrase}” was changed in another tab, and that change stands. "
                "Decide again to replace it."
            )


def _store(annotation: Annotation, stored: set[Decision], decisions: list[Decision]) -> None:
    if gone := {old.phrase for old in stored} - {new.phrase for new in decisions}:
        annotation.judgements.filter(phrase__in=gone).delete()
    Judgement.objects.bulk_create(
        [Judgement(annotation=annotation, **asdict(new)) for new in decisions if new not in stored],
        update_conflicts=True,
        unique_fields=["annotation", "phrase"],
        update_fields=["accepted", "replaces", "joined_to"],
    )


def _finish(annotation: Annotation, command: Command) -> None:
    if any(action.before for action in _unseen(annotation, command)):
        raise InputError(
            "Not finished, because this item was changed in another tab. "
            "Check the list, which has those changes now, and finish again."
        )
    annotation.stage, annotation.finished_at = Stage.FINISHED, timezone.now()
    annotation.texts = revisions_of(annotation.item.documents.only("digest", "revision"))


def _skip(annotation: Annotation, command: Command) -> None:
    if annotation.stage == Stage.OPEN:
        annotation.stage = Stage.SKIPPED


def _flag(annotation: Annotation, command: Command) -> None:
    if len(command.other) > LONGEST_COMMENT:
        raise InputError(f"A comment has at most {LONGEST_COMMENT:,} characters.")
    if any(action.kind == "flag" for action in _unseen(annotation, command)):
        raise InputError("The flag was changed in another tab. Flag again to replace it.")
    annotation.comment = command.other.strip()


def _show_more(annotation: Annotation, command: Command) -> None:
    if not (page := annotation.unshown_page):
        raise InputError("There are no more suggestions.")
    annotation.note_shown(page)


STEPS = {"finish": _finish, "skip": _skip, "flag": _flag, "more": _show_more}
