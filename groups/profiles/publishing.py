from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from corpus.access import fetch
from corpus.invitations import shared_url
from corpus.models import Collection, Role


def publishing(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    if request.method == "POST":
        collection.published = "publish" in request.POST
        collection.save(update_fields=["published"])
        messages.success(request, "Published." if collection.published else "Now private.")
        return redirect("publishing", pk)
    context = {
        "address": shared_url(request, reverse("collection", args=[pk])),
        "opted_out": collection.people.current().filter(opted_out=True).alphabetical(),
    }
    return render(request, "groups/profiles/publishing.html", context)
