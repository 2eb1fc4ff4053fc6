"""Recording what a person decides, in a campaign or in their own review of a document.

The workbench and the API both come through `record`.
"""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import starmap

from django.db import transaction
from django.utils import timezone

from annotation.items import language_of, revisions_of
from annotation.labels.sheet import (
    DECISIONS,
    LONGEST_COMMENT,
    LONGEST_PHRASE,
    Decision,
    Sheet,
    SheetCommand,
    one_line,
)
from annotation.models import Action, Annotation, Item, Judgement, Stage
from annotation.models.judgements import AnnotationQuerySet
from common.errors import InputError
from corpus.access import is_blinded
from corpus.models import Document, User
from corpus.pipeline import changed
from extraction.models import Result

# Somebody finished their work on this item, in a campaign or alone.
FINISHED_ITEMS = "finished items"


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
def record(annotation: Annotation, commands: Sequence[SheetCommand]) -> list[str]:
    """Apply the commands in order, each at most once. Returns the reason for each refusal."""
    item = annotation.item
    annotation.refresh_from_db(from_queryset=Annotation.objects.select_for_update())
    annotation.item = item
    known = annotation.actions.filter(command_id__in=[command.id for command in commands])
    refusals = dict(known.order_by("number").values_list("command_id", "refusal"))
    if fresh := {command.id: command for command in commands if command.id not in refusals}:
        refusals |= _record_new(annotation, list(fresh.values()))
    return list(filter(None, refusals.values()))


def _record_new(annotation: Annotation, commands: list[SheetCommand]) -> dict[str, str]:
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
        changed(annotation.item.collection, FINISHED_ITEMS, [annotation.item])
    return refusals


def _apply(annotation: Annotation, sheet: Sheet, command: SheetCommand) -> Action:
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


def _decide(annotation: Annotation, sheet: Sheet, command: SheetCommand) -> Changes:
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


def _unseen(annotation: Annotation, command: SheetCommand) -> list[Action]:
    """What was done elsewhere, and the command's tab has never shown."""
    if not command.tab or command.seen >= annotation.version:
        return []
    later = annotation.actions.filter(number__gt=max(command.seen, 0), refusal="")
    inherited = annotation.actions.filter(command_id__in=command.follows.split()[:MOST_FOLLOWED])
    shown_until = dict(inherited.values_list("tab", "number"))
    others = later.exclude(tab=command.tab)
    return [action for action in others if action.number > shown_until.get(action.tab, 0)]


def _check_other_tabs(
    annotation: Annotation, sheet: Sheet, command: SheetCommand, changes: Changes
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


def _finish(annotation: Annotation, command: SheetCommand) -> None:
    if any(action.before for action in _unseen(annotation, command)):
        raise InputError(
            "Not finished, because this item was changed in another tab. "
            "Check the list, which has those changes now, and finish again."
        )
    annotation.stage, annotation.finished_at = Stage.FINISHED, timezone.now()
    annotation.texts = revisions_of(annotation.item.documents.only("digest", "revision"))


def _skip(annotation: Annotation, command: SheetCommand) -> None:
    if annotation.stage == Stage.OPEN:
        annotation.stage = Stage.SKIPPED


def _flag(annotation: Annotation, command: SheetCommand) -> None:
    if len(command.other) > LONGEST_COMMENT:
        raise InputError(f"A comment has at most {LONGEST_COMMENT:,} characters.")
    if any(action.kind == "flag" for action in _unseen(annotation, command)):
        raise InputError("The flag was changed in another tab. Flag again to replace it.")
    annotation.comment = command.other.strip()


def _show_more(annotation: Annotation, command: SheetCommand) -> None:
    if not (page := annotation.unshown_page):
        raise InputError("There are no more suggestions.")
    annotation.note_shown(page)


STEPS = {"finish": _finish, "skip": _skip, "flag": _flag, "more": _show_more}


def ranked_result(document: Document, user: User) -> Result | None:
    """The default run's list. It would sway, or even tell, someone who annotates the document."""
    if is_blinded(user, document):
        return None
    return Result.objects.filter(document=document, run__is_default=True).first()


def review_of(document: Document, user: User) -> Annotation:
    """With the present suggestions noted as shown."""
    return review_showing(ranked_result(document, user), document, user)


def review_showing(result: Result | None, document: Document, user: User) -> Annotation:
    is_current = result and result.digest == document.digest
    language = result.language if result and is_current else language_of(document)
    own = Annotation.objects.filter(user=user, item__document=document, item__campaign=None)
    review = own.select_related("item").first()
    if not review or (review.item.label, review.item.language) != (document.label, language):
        review = _stored_review(document, user, language)
    known = set(review.suggestions)
    if result and (new := [each for each in result.keyphrases if each["phrase"] not in known]):
        method = result.provenance["method"]
        review.note_shown([{"phrase": each["phrase"], "method": method} for each in new])
    return review


@transaction.atomic
def _stored_review(document: Document, user: User, language: str) -> Annotation:
    item, _ = Item.objects.update_or_create(
        campaign=None,
        document=document,
        collection=document.collection,
        defaults={"label": document.label, "language": language},
    )
    defaults = {"annotator": user.username, "shown": []}
    return item.annotations.get_or_create(user=user, defaults=defaults)[0]
