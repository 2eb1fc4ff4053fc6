"""Setting up a campaign, and its dashboard."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.blinding import visible_items
from annotation.campaigns import (
    create_campaign,
    delete_campaign,
    import_labels,
    labelled_by_several,
    set_open,
)
from annotation.claims import has_work_for, offer_again, skips_that_stall
from annotation.models import Annotation, Campaign, ItemKind, Stage
from annotation.progress import STALLED_LISTED, efforts_in, stall_in
from annotation.views.forms import (
    CampaignForm,
    DocumentCampaignForm,
    MemberCampaignForm,
    NewCampaignForm,
)
from corpus.access import access_of, fetch, signed_in
from corpus.models import Collection, Role
from corpus.search import containing
from corpus.templatetags.components import counted
from corpus.views.forms import posted, refusals_on
from corpus.views.pages import confirm_deletion, paged, query_of, render_page


def campaigns(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.VIEWER)
    found = collection.campaigns.filter(containing(query_of(request), "name")).annotate(
        item_count=Count("items", distinct=True),
        finished=Count("items__annotations", filter=Q(items__annotations__stage=Stage.FINISHED)),
    )
    context = {
        "page": paged(request, found.order_by("-pk")),
        "mine": list(
            signed_in(request).campaigns.filter(is_open=True).values_list("pk", flat=True)
        ),
        "versions": collection.gold_versions.annotate(size=Count("entries")).order_by("-pk"),
        "has_labels": labelled_by_several(collection).exists,
    }
    return render_page(request, "annotation/campaigns.html", context)


def new_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    collection, user = fetch(request, Collection, pk, Role.MANAGER), signed_in(request)
    form: MemberCampaignForm | DocumentCampaignForm
    if request.GET.get("kind") == ItemKind.MEMBER:
        form = posted(MemberCampaignForm, request, collection=collection, user=user)
    else:
        form = posted(DocumentCampaignForm, request, collection=collection, user=user)
    if form.is_valid():
        options = {name: form.cleaned_data[name] for name in (*NewCampaignForm.Meta.fields, "size")}
        with refusals_on(form):
            return redirect(
                create_campaign(collection, user=user, **options, **form.chosen_items())
            )
    return render(
        request, "annotation/new_campaign.html", {"form": form, "kinds": ItemKind.choices}
    )


@require_POST
def campaign_from_labels(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    return redirect(import_labels(collection, "Imported labels", signed_in(request)))


def campaign(request: HttpRequest, pk: int) -> HttpResponse:
    campaign, user = fetch(request, Campaign, pk, Role.VIEWER), signed_in(request)
    annotations = Annotation.objects.select_related("item__peers").defer(
        "shown", "texts", "item__suggestion_pages", "item__peers__counts", "item__peers__members"
    )
    own = annotations.filter(item__campaign=campaign, user=user)
    efforts = efforts_in(campaign)
    context = {
        "campaign": campaign,
        "item_count": campaign.items.count(),
        "complete": campaign.items.complete().count(),
        "finished": sum(effort.finished for effort in efforts),
        "unaided": campaign.items.filter(is_unaided=True).count(),
        "is_annotating": has_work_for(campaign, user),
        "has_begun": own.exists(),
        "page": paged(
            request, own.filter(containing(query_of(request), "item__label")).order_by("-pk")
        ),
        "efforts": [effort for effort in efforts if effort.user_id == user.pk],
        "stall": (stall := stall_in(campaign)),
    }
    if stall:
        own_skips = skips_that_stall(campaign).filter(user=user).select_related("item")
        context["own_skips"] = own_skips.order_by("pk")[:STALLED_LISTED]
    if access_of(request).curate:
        flags = annotations.filter(item__in=visible_items(campaign, user)).exclude(comment="")
        context |= {"efforts": efforts, "flags": flags.order_by("-pk")}
    return render_page(request, "annotation/campaign.html", context)


def edit_campaign(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.MANAGER)
    form = posted(
        CampaignForm,
        request,
        instance=campaign,
        collection=campaign.collection,
        user=signed_in(request),
    )
    if campaign.is_imported:
        form.fields = {"name": form.fields["name"]}
    if form.is_valid():
        return redirect(form.save())
    return render(request, "annotation/edit_campaign.html", {"form": form, "campaign": campaign})


@require_POST
def open_or_close(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.CURATOR)
    if "offer_again" in request.POST:
        count = counted(offer_again(campaign), "skip")
        messages.success(
            request, f"Took back {count}. “Next item” now hands those items out again."
        )
    else:
        set_open(campaign, "open" in request.POST)
    return redirect(campaign)


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = fetch(request, Campaign, pk, Role.MANAGER)
    then = reverse("campaigns", args=[campaign.collection_id])
    return confirm_deletion(request, campaign, then, lambda: delete_campaign(campaign))
