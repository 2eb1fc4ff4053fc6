"""The workbench, which solo review shares, and an annotator's way through a campaign."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.claims import next_annotation, show_suggestions, skips_that_stall
from annotation.items import item_text, peer_use
from annotation.judgements import own_annotations, record, sheet_of
from annotation.labels.sheet import LONGEST_PHRASE, Sheet, SheetCommand
from annotation.models import Annotation, Campaign, Item
from annotation.suggestions import completions
from common.errors import InputError
from corpus.access import LoginNeeded, fetch, signed_in
from corpus.models import Role

MOST_COMMANDS = 200
UNDO_DEPTH = 200

Ranked = Sequence[dict[str, Any]]

PEERS_LISTED = 300


def _list_context(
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
    context = _list_context(item, annotation, ranked)
    aliases = {keyphrase["phrase"]: keyphrase["aliases"] for keyphrase in ranked or ()}
    return context | {
        "item": item,
        "annotation": annotation,
        "sections": list(item_text(item).sections()),
        "evidence": _evidence_of(item, [row.phrase for row, _ in context["rows"]], aliases),
    }


def _evidence_of(
    item: Item, phrases: Sequence[str], aliases: dict[str, Sequence[str]]
) -> list[dict[str, Any]]:
    reading, peers = item_text(item), peer_use(item, phrases)
    return [
        {"phrase": each, "peers": peers.get(each), **reading.evidence(each, aliases.get(each, ()))}
        for each in phrases
    ]


def look_up_in(request: HttpRequest, item: Item) -> HttpResponse:
    """Where some phrases are in the text or, with none, what typing may complete to."""
    if not (phrases := request.GET.getlist("phrase")):
        return JsonResponse({"completions": completions(item)})
    if len(phrases) > MOST_COMMANDS or max(map(len, phrases)) > LONGEST_PHRASE:
        raise InputError("That is too much to look up at once.")
    return JsonResponse({"evidence": _evidence_of(item, phrases, {})})


def posted_commands(request: HttpRequest) -> list[SheetCommand]:
    # After a login expires, someone else may sign in while this page still holds unsent work.
    if request.POST.get("user") != str(request.user.pk):
        raise LoginNeeded
    try:
        sent = json.loads(request.POST.get("commands", ""))
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, list) or len(sent) > MOST_COMMANDS:
        raise InputError(f"Send a JSON list of at most {MOST_COMMANDS} actions.")
    return [SheetCommand.from_dict(values) for values in sent]


def answer(
    item: Item, annotation: Annotation | None, refusals: Iterable[str], ranked: Ranked | None = None
) -> HttpResponse:
    context = _list_context(item, annotation, ranked)
    context["state"]["refusals"] = list(refusals)
    return HttpResponse(render_to_string("annotation/phrases.html", context | {"can_judge": True}))


def fetch_own(request: HttpRequest, pk: int) -> Annotation:
    own = own_annotations(signed_in(request)).exclude(item__campaign=None)
    return fetch(request, own, pk, Role.ANNOTATOR)


@require_POST
def next_item(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.ANNOTATOR)
    if annotation := next_annotation(campaign, signed_in(request)):
        return redirect(annotation)
    if skips_that_stall(campaign).filter(user=signed_in(request)).exists():
        messages.success(request, "Nothing is left for you here but what you skipped.")
    else:
        messages.success(request, "Nothing is left for you to annotate here.")
    return redirect(campaign)


@never_cache
def annotation(request: HttpRequest, pk: int) -> HttpResponse:
    annotation, user = fetch_own(request, pk), signed_in(request)
    show_suggestions(annotation)
    item, campaign = annotation.item, annotation.item.campaign
    own = Annotation.objects.filter(user=user, item__campaign=campaign)
    members = item.peers.members if item.peers else []
    peers = [name for number, name in members if number != item.member_number]
    context = page_context(item, annotation) | {
        "campaign": campaign,
        "can_judge": campaign and campaign.takes_work_from(user),
        "finished": own.finished().count(),
        "previous": own.filter(pk__lt=pk).order_by("pk").last(),
        "peer_count": len(peers),
        "peers": peers[:PEERS_LISTED],
    }
    return render(request, "annotation/annotation.html", context)


@require_POST
def act(request: HttpRequest, pk: int) -> HttpResponse:
    annotation = fetch_own(request, pk)
    refusals = record(annotation, posted_commands(request))
    return answer(annotation.item, annotation, refusals)


def look_up(request: HttpRequest, pk: int) -> HttpResponse:
    return look_up_in(request, fetch_own(request, pk).item)
