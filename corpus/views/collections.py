from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from corpus import events
from corpus.access import fetch, signed_in
from corpus.errors import InputError
from corpus.importing.forms import FilesField
from corpus.importing.stages import begin_import
from corpus.members import create_collection
from corpus.models import Collection, Role
from corpus.views.forms import TextArea, posted
from corpus.views.pages import confirm_deletion

WHAT_TO_BRING = {
    "gold": "Bring the papers to annotate: PDFs, a ZIP of them, or a table of texts.",
    "profiles": "Bring publications with their authors, such as exports from Scopus, Web of "
    "Science, PubMed or Zotero.",
    "courses": "Bring a catalogue: a CSV or Excel file with a row for each course.",
}


class CollectionForm(forms.ModelForm):
    uploads = FilesField(required=False)

    class Meta:
        model = Collection
        fields = ("name",)
        widgets = {"name": forms.TextInput({"autofocus": True})}


class SettingsForm(forms.ModelForm):
    description = TextArea(rows=2, max_length=2000)
    stop_phrases = TextArea(
        rows=6, max_length=100_000, help_text="One a line. No method returns these phrases."
    )

    class Meta:
        model = Collection
        fields = ("name", "description", "stop_phrases")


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
        with transaction.atomic():
            collection.save(update_fields=form.changed_data)
            if "stop_phrases" in form.changed_data:
                events.stop_phrases_changed.send(collection)
        messages.success(request, "Settings saved.")
        return redirect("collection_settings", pk)
    return render(request, "corpus/settings.html", {"form": form})


def delete_collection(request: HttpRequest, pk: int) -> HttpResponse:
    return confirm_deletion(request, fetch(request, Collection, pk, Role.MANAGER), reverse("home"))
