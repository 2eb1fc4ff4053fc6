from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from corpus.access import fetch
from corpus.errors import InputError
from corpus.importing.uploads import as_sources
from corpus.models import Collection, Role
from corpus.people.decisions import set_staff
from corpus.people.finding import people_named
from corpus.people.names.staff_table import StaffRow, read_staff
from corpus.people.views.common import render_tab
from corpus.search import containing
from corpus.views.forms import posted
from corpus.views.pages import ask_first, paged, query_of

MOST_MEGABYTES = 20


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


def staff_table(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    form = posted(StaffForm, request, asker=request)
    if form.is_valid():
        set_staff(collection, form.cleaned_data["table"])
        messages.success(request, "The directory, peers and search now keep to this table.")
        if not any(row.department for row in form.cleaned_data["table"]):
            messages.info(
                request, "It names no department. For groups, head a column “Department”."
            )
        return redirect("people_staff", pk)
    entries = collection.staff.select_related("person").annotate(
        papers=Count("person__authorships", filter=Q(person__authorships__disowned=False))
    )
    if typed := query_of(request):
        named = people_named(collection.people.all(), typed)
        entries = entries.filter(Q(person__in=named) | containing(typed, "department"))
    context = {
        "form": form,
        "page": paged(request, entries.order_by("person__listed", "person__sort_name", "pk")),
        "counts": collection.staff.aggregate(
            people=Count("person", distinct=True),
            listed=Count("person", distinct=True, filter=Q(person__listed=True)),
            departments=Count("department", distinct=True, filter=~Q(department="")),
        ),
    }
    return render_tab(request, "staff", context)


def remove(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    if request.method != "POST":
        effect = "Every author is listed again, with no department. To undo this you need the file."
        back = reverse("people_staff", args=[pk])
        return ask_first(request, "Remove the staff table?", effect, "Remove", back)
    set_staff(collection, [])
    messages.success(request, "The staff table was removed. Every author is listed again.")
    return redirect("people_staff", pk)
