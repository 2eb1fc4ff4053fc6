"""The forms for accounts, collections, teams, imports and the staff table."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.core.files.uploadedfile import UploadedFile
from django.forms import TextInput, ValidationError
from django.http import HttpRequest

from common.errors import InputError
from common.forms import TextArea
from corpus.identity.staff_table import StaffRow, read_staff
from corpus.imports.uploads import as_sources
from corpus.models import Collection, Import, Role, User
from corpus.models.accounts import TEAM_ROLES
from corpus.readers.choices import ENCODINGS, NO_HEADER
from corpus.readers.columns import FIELDS, Row
from corpus.readers.formats import READABLE
from corpus.readers.outline import split_abstract, split_text
from corpus.readers.record import Record
from corpus.readers.rows import to_record

WHAT_TO_BRING = {
    "gold": "Bring the papers to annotate: PDFs, a ZIP of them, or a table of texts.",
    "profiles": "Bring publications with their authors, such as exports from Scopus, Web of "
    "Science, PubMed or Zotero.",
    "courses": "Bring a catalogue: a CSV or Excel file with a row for each course.",
}

MOST_MEGABYTES = 20


class AccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ("username",)
        help_texts = {"username": "Letters, digits and @ . + - _"}
        widgets = {"username": TextInput({"autocomplete": "username", "autocapitalize": "none"})}

    def clean_username(self) -> str:
        if User.objects.named(name := self.cleaned_data["username"]).exists():
            raise ValidationError("That username is taken.")
        return name


class LoginForm(AuthenticationForm):
    def get_invalid_login_error(self) -> ValidationError:
        """Only somebody who knows its password learns that an account is disabled."""
        named = User.objects.named(self.cleaned_data["username"]).filter(is_active=False)
        if any(user.check_password(self.cleaned_data["password"]) for user in named):
            return ValidationError("This account is disabled. The site’s manager can enable it.")
        return ValidationError("That username and password do not match.")


class TokenForm(forms.Form):
    name = forms.CharField(label="What will use it?", label_suffix="", max_length=100)


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def __init__(self, required: bool = True) -> None:
        hint = f"Choose or drop them: {READABLE}. Put a folder, or over 1,000 files, in a ZIP."
        # An empty file is refused in the report, where it does not stop the others.
        super().__init__(label="Files", help_text=hint, allow_empty_file=True, required=required)

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [file for each in data or [None] if (file := clean_one(each, initial))]


class UploadForm(forms.Form):
    uploads = FilesField()


class PasteForm(forms.Form):
    title = forms.CharField(required=False, help_text="Or leave it as the text's first line.")
    text = TextArea(rows=10, required=True)
    authors = forms.CharField(required=False, help_text="Optional, between semicolons.")
    keyphrases = forms.CharField(
        label="Supplied keyphrases", required=False, help_text="Optional, between semicolons."
    )

    def record(self) -> Record:
        cells = dict(self.cleaned_data)
        text = cells.pop("text")
        cells |= split_abstract(text) if cells["title"] else split_text(text)
        return to_record(Row(0, cells), "the pasted text")


class ReadingForm(forms.Form):
    """How the files are read: their encoding, each table's header, and a menu for each column."""

    def __init__(self, upload: Import, columns: Iterable[int], **options: Any) -> None:
        """`columns` are the places of those that are on the page."""
        super().__init__(**options)
        self.columns = {f"column_{place}": upload.columns[place] for place in columns}
        self.tables = {f"table_{n}": t for n, t in enumerate(upload.findings.get("tables", ()))}
        for name, column in self.columns.items():
            choices = [("", "Leave out"), *FIELDS.items()]
            self._menu(name, column["name"], choices, column["field"], column["example"])
        for name, table in self.tables.items():
            rows = [(line, f"Line {line}{': ' * bool(text)}{text}") for line, text in table["rows"]]
            rows.append((NO_HEADER, "None: every row is a document"))
            self._menu(name, f"Header of {table['name']}", rows, str(table["header"]))
        if encoding := upload.findings.get("encoding"):
            self._menu("encoding", "Encoding", ({encoding: encoding} | ENCODINGS).items(), encoding)
            self.fields["encoding"].widget.attrs["form"] = "columns"

    def _menu(self, name: str, label: str, choices: Any, initial: str, hint: str = "") -> None:
        self.fields[name] = forms.ChoiceField(
            choices=list(choices), required=False, label=label, initial=initial, help_text=hint
        )

    def corrections(self) -> dict[str, Any]:
        """As `stages.read_again` takes them."""
        sent = {name: self.cleaned_data[name] for name in self.changed_data if name in self.data}
        return {
            "columns": {c["name"]: sent[name] for name, c in self.columns.items() if name in sent},
            "header_rows": {t["name"]: int(sent[n]) for n, t in self.tables.items() if sent.get(n)},
            "encoding": sent.get("encoding", ""),
        }

    def headers(self) -> list[forms.BoundField]:
        return [self[name] for name in self.tables]

    def in_use(self) -> list[forms.BoundField]:
        return [self[name] for name, column in self.columns.items() if column["field"]]

    def left_out(self) -> list[forms.BoundField]:
        return [self[name] for name, column in self.columns.items() if not column["field"]]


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


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=TEAM_ROLES, coerce=int, initial=Role.ANNOTATOR)


class StaffForm(forms.Form):
    table = forms.FileField(
        label="Table",
        help_text="CSV or Excel, with the columns name, ORCID and department. Only name is needed.",
    )

    def __init__(self, asker: HttpRequest, **options: Any) -> None:
        super().__init__(**options)
        self.request = asker

    def clean_table(self) -> list[StaffRow]:
        file = self.cleaned_data["table"]
        if file.size > MOST_MEGABYTES * 2**20:
            raise forms.ValidationError(f"A staff table can have {MOST_MEGABYTES} MB at most.")
        try:
            return read_staff(*as_sources([file], self.request))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
