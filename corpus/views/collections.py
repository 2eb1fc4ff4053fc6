from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from corpus import events
from corpus.access import fetch, signed_in
from corpus.members import create_collection
from corpus.models import Collection, Role
from corpus.views.forms import TextArea, posted
from corpus.views.pages import confirm_deletion


class CollectionForm(forms.ModelForm):
    description = TextArea(rows=2, max_length=2000)

    class Meta:
        model = Collection
        fields = ("name", "description")


class SettingsForm(CollectionForm):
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
        return redirect("import_new", create_collection(user, **form.cleaned_data).pk)
    context = {
        "form": form,
        "heading": "New collection",
        "lead": "A collection holds papers, courses or other texts. Only those you invite see it.",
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
