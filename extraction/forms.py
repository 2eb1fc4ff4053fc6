"""Correcting a document's fields, and choosing a run's method and settings."""

from dataclasses import asdict, fields
from typing import Any

from django import forms
from django.utils.crypto import salted_hmac

from common.forms import Lines, TextArea
from corpus.models import Document
from corpus.readers.limits import DOCUMENT_CHARACTERS
from corpus.readers.record import Author
from extraction.methods import Settings, get_method
from extraction.methods.base import COMMON_OPTIONS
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


class RunForm(forms.Form):
    """A field for each setting that the method reads."""

    def __init__(self, method: str, **options: Any) -> None:
        super().__init__(**options)
        # Stop phrases belong to the collection.
        wanted = {*COMMON_OPTIONS, *get_method(method).options} - {"stop_phrases"}
        for option in (option for option in fields(Settings) if option.name in wanted):
            about = option.metadata
            common = {"label": about["label"], "help_text": about["help"], "required": False}
            field: forms.Field
            if option.name == "vectors_file":
                field = forms.FileField(**common)
            elif about["choices"]:
                field = forms.ChoiceField(
                    choices=about["choices"], initial=option.default, **common
                )
            else:
                field = forms.CharField(initial=option.default, **common)
            self.fields[option.name] = field
