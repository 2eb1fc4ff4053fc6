from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from corpus.models import Import
from corpus.readers.choices import ENCODINGS, NO_HEADER
from corpus.readers.columns import FIELDS, Row
from corpus.readers.formats import READABLE
from corpus.readers.outline import split_abstract, split_text
from corpus.readers.record import Record
from corpus.readers.rows import to_record
from corpus.views.forms import TextArea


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
