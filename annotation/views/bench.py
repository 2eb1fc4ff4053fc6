"""What solo review and campaigns have in common: one workbench, and the calls that it makes."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from annotation.engine.commands import LONGEST_PHRASE, Command
from annotation.engine.sheet import Sheet
from annotation.judging import sheet_of
from annotation.models import Annotation, Item
from annotation.peers import peer_use
from annotation.suggestions import completions
from annotation.texts import reading_of
from corpus.access import LoginNeeded
from corpus.errors import InputError

MOST_COMMANDS = 200
UNDO_DEPTH = 200

Ranked = Sequence[dict[str, Any]]


def list_context(
    item: Item, annotation: Annotation | None, ranked: Ranked | None = None
) -> dict[str, Any]:
    """The phrases and the state behind them. This is all that a decision is answered with."""
    phrases = None if ranked is None else [keyphrase["phrase"] for keyphrase in ranked]
    sheet = sheet_of(annotation, phrases) if annotation else Sheet((), phrases or (), item.language)
    reasons = {sheet.key(keyphrase["phrase"]): keyphrase["reason"] for keyphrase in ranked or ()}
    rows = [(row, reasons.get(sheet.key(row.phrase), "")) for row in sheet.rows()]
    return {"rows": rows, "state": state_of(annotation)}


def state_of(annotation: Annotation | None) -> dict[str, Any]:
    if not annotation:
        return {"version": 0, "history": [], "comment": "", "hasMore": False}
    undoable = annotation.actions.filter(can_undo=True).order_by("-number")[:UNDO_DEPTH]
    history = [
        {"id": pk, "phrase": phrase} for pk, phrase in undoable.values_list("command_id", "phrase")
    ]
    return {
        "version": annotation.version,
        "history": history[::-1],
        "comment": annotation.comment,
        "hasMore": bool(annotation.unshown_page),
    }


def page_context(
    item: Item, annotation: Annotation | None, ranked: Ranked | None = None
) -> dict[str, Any]:
    context = list_context(item, annotation, ranked)
    aliases = {keyphrase["phrase"]: keyphrase["aliases"] for keyphrase in ranked or ()}
    return context | {
        "item": item,
        "annotation": annotation,
        "sections": list(reading_of(item).sections()),
        "evidence": evidence_of(item, [row.phrase for row, _ in context["rows"]], aliases),
    }


def evidence_of(
    item: Item, phrases: Sequence[str], aliases: dict[str, Sequence[str]]
) -> list[dict[str, Any]]:
    reading, peers = reading_of(item), peer_use(item, phrases)
    return [
        {"phrase": each, "peers": peers.get(each), **reading.evidence(each, aliases.get(each, ()))}
        for each in phrases
    ]


def look_up(request: HttpRequest, item: Item) -> HttpResponse:
    """Where some phrases are in the text or, with none, what typing may complete to."""
    if not (phrases := request.GET.getlist("phrase")):
        return JsonResponse({"completions": completions(item)})
    if len(phrases) > MOST_COMMANDS or max(map(len, phrases)) > LONGEST_PHRASE:
        raise InputError("That is too much to look up at once.")
    return JsonResponse({"evidence": evidence_of(item, phrases, {})})


def posted_commands(request: HttpRequest) -> list[Command]:
    # After a login expires, someone else may sign in while this page still holds unsent work.
    if request.POST.get("user") != str(request.user.pk):
        raise LoginNeeded
    try:
        sent = json.loads(request.POST.get("commands", ""))
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, list) or len(sent) > MOST_COMMANDS:
        raise InputError(f"Send a JSON list of at most {MOST_COMMANDS} actions.")
    return [Command.from_dict(values) for values in sent]


def answer(
    item: Item, annotation: Annotation | None, refusals: Iterable[str], ranked: Ranked | None = None
) -> HttpResponse:
    context = list_context(item, annotation, ranked)
    context["state"]["refusals"] = list(refusals)
    return HttpResponse(render_to_string("annotation/phrases.html", context | {"can_judge": True}))
