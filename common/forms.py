"""What the forms of all apps share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from common.errors import InputError

F = TypeVar("F", bound=forms.BaseForm)


class FormRenderer(TemplatesSetting):
    form_template_name = "components/form.html"


def posted(form_class: type[F], request: HttpRequest, **options: Any) -> F:
    """The form: filled in on a POST, and otherwise blank, which never counts as valid."""
    if request.method == "POST":
        return form_class(data=request.POST, files=request.FILES, **options)
    return form_class(**options)


@contextmanager
def refusals_on(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Bad input becomes an error of the form, which is shown again with all that was typed."""
    try:
        yield
    except InputError as error:
        form.add_error(field, str(error))


class TextArea(forms.CharField):
    """Browsers send line ends as CR LF. Left so, an untouched text would count as changed."""

    def __init__(self, rows: int = 4, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **{"required": False, **options})

    def to_python(self, value: Any) -> Any:
        return "\n".join((super().to_python(value) or "").replace("\r\n", "\n").split("\r"))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(self.prepare_value(initial)) != self.to_python(data)


class Lines(TextArea):
    """A list, typed one entry a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).split("\n") if line.strip()]
