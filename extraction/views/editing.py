"""Correcting a document's fields, its language among them."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac

from corpus.access import fetch, is_blinded
from corpus.documents import delete_document, edit_document
from corpus.models import Document, Role
from corpus.readers.limits import DOCUMENT_CHARACTERS
from corpus.readers.record import Author
from corpus.views.forms import Lines, TextArea, posted, refusals_on
from corpus.views.pages import confirm_deletion
from extraction.text.languages import LANGUAGES


class DocumentForm(forms.Form):
    title = TextArea(rows=2, max_length=DOCUMENT_CHARACTERS)
    authors = Lines(rows=3, help_text="One a line.")
    year = forms.IntegerField(required=False, min_value=1, max_value=9999)
    language = forms.ChoiceField(required=False)
    tags = Lines(rows=2, help_text="One a line.")
    keyphrases = Lines(label="Supplied keyphrases", help_text="One a line. No method sees them.")
    abstract = TextArea(rows=8, max_length=DOCUMENT_CHARACTERS)
    body = TextArea(rows=16, max_length=DOCUMENT_CHARACTERS)
    # A fingerprint of the values that the form was opened with, to notice a colleague's edit.
    opened = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, document: Document, blinded: bool, **options: Any) -> None:
        initial = {name: getattr(document, name, "") for name in self.base_fields}
        initial |= {"authors": document.author_names, "opened": fingerprint(initial)}
        super().__init__(initial=initial, **options)
        self.document = document
        own = {document.language: document.language}
        self.fields["language"].choices = (own | {"": "Detect it"} | LANGUAGES).items()  # type: ignore[attr-defined]
        if blinded:
            del self.fields["keyphrases"]

    def clean(self) -> None:
        if self.cleaned_data.get("opened") != self.initial["opened"]:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["opened"] = self.initial["opened"]
            raise forms.ValidationError(
                "Someone changed this document since you opened it. "
                "Save again to replace their version with yours."
            )

    def changes(self) -> dict[str, Any]:
        changes = {name: self.cleaned_data[name] for name in self.changed_data}
        if "authors" in changes:
            known = {author["name"]: author for author in self.document.authors}
            changes["authors"] = [
                known.get(name, asdict(Author(name))) for name in changes["authors"]
            ]
        if "keyphrases" in changes and self.document.gold_stems:
            changes["gold_stems"] = []
        return changes


def fingerprint(values: dict[str, Any]) -> str:
    return salted_hmac("document form", repr(values)).hexdigest()


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    document = fetch(request, Document, pk, Role.CURATOR)
    blinded = is_blinded(request.user, document)
    form = posted(DocumentForm, request, document=document, blinded=blinded)
    if form.is_valid():
        with refusals_on(form):
            edit_document(pk, form.changes())
            messages.success(request, "Saved. Importing this document again keeps your changes.")
            return redirect(document)
    return render(request, "extraction/document_edit.html", {"document": document, "form": form})


def delete(request: HttpRequest, pk: int) -> HttpResponse:
    document = fetch(request, Document, pk, Role.CURATOR)
    then = reverse("documents", args=[document.collection_id])
    return confirm_deletion(request, document, then, lambda: delete_document(document))
