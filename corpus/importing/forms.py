from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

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
        return to_record(Row(0, cells), "the pasted text", {})


class ColumnsForm(forms.Form):
    """One menu for each column of the files."""

    def __init__(self, columns: list[dict[str, str]], **options: Any) -> None:
        super().__init__(**options)
        self.columns = {f"column_{place}": column for place, column in enumerate(columns)}
        for name, column in self.columns.items():
            self.fields[name] = forms.ChoiceField(
                choices=[("", "Leave out"), *FIELDS.items()],
                required=False,
                label=column["name"],
                initial=column["field"],
                help_text=column["example"],
            )

    def corrections(self) -> dict[str, str]:
        return {
            self.columns[name]["name"]: self.cleaned_data[name]
            for name in self.changed_data
            if name in self.data
        }

    def in_use(self) -> list[forms.BoundField]:
        return [field for field in self if field.initial]

    def left_out(self) -> list[forms.BoundField]:
        return [field for field in self if not field.initial]
