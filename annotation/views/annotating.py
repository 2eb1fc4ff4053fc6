"""An annotator's way through a campaign."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.claims import next_annotation, show_suggestions, skips_that_stall
from annotation.judging import own_annotations, record
from annotation.models import Annotation, Campaign
from annotation.views import bench
from corpus.access import fetch, signed_in
from corpus.models import Role

PEERS_LISTED = 300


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
    context = bench.page_context(item, annotation) | {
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
    refusals = record(annotation, bench.posted_commands(request))
    return bench.answer(annotation.item, annotation, refusals)


def look_up(request: HttpRequest, pk: int) -> HttpResponse:
    return bench.look_up(request, fetch_own(request, pk).item)
