from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from common.errors import InputError
from common.forms import posted
from common.pages import confirm_deletion
from corpus.access import fetch, signed_in
from corpus.documents import save_settings
from corpus.forms import WHAT_TO_BRING, CollectionForm, SettingsForm
from corpus.imports.stages import begin_import
from corpus.jobs.deletion import start_deleting
from corpus.models import Collection, Role
from corpus.team import create_collection


def new_collection(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = posted(CollectionForm, request)
    if form.is_valid():
        collection = create_collection(user, form.cleaned_data["name"])
        if files := form.cleaned_data["uploads"]:
            try:
                return redirect(begin_import(collection, files, user))
            except InputError as error:
                messages.error(request, str(error))
        return redirect("import_new", collection.pk)
    lead = WHAT_TO_BRING.get(request.GET.get("use", ""), "It holds papers, courses or other texts.")
    context = {
        "form": form,
        "heading": "New collection",
        "lead": f"{lead} Only people you invite, and the site’s manager, can look.",
        "action": "Create collection",
    }
    return render(request, "components/form_page.html", context)


def settings(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    form = posted(SettingsForm, request, instance=collection)
    if form.is_valid():
        save_settings(collection, form.changed_data)
        messages.success(request, "Settings saved.")
        return redirect("collection_settings", pk)
    return render(request, "corpus/settings.html", {"form": form})


def delete_collection(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    return confirm_deletion(
        request, collection, reverse("home"), lambda: start_deleting(collection)
    )
