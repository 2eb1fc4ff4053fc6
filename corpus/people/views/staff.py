from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from corpus.access import fetch
from corpus.errors import InputError
from corpus.models import Collection, Role
from corpus.people.decisions import set_staff
from corpus.people.finding import people_named
from corpus.people.names.staff_table import StaffRow, read_staff
from corpus.people.views.common import render_tab
from corpus.readers.source import Source
from corpus.views.forms import posted
from corpus.views.pages import paged, query_of

MOST_MEGABYTES = 20


class StaffForm(forms.Form):
    table = forms.FileField(
        label="Table",
        help_text="CSV or Excel, with the columns name, ORCID and department. Only name is needed.",
    )

    def clean_table(self) -> list[StaffRow]:
        file = self.cleaned_data["table"]
        if file.size > MOST_MEGABYTES * 2**20:
            raise forms.ValidationError(f"A staff table can have {MOST_MEGABYTES} MB at most.")
        try:
            return read_staff(Source(file.name, file.read()))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


def staff_table(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    form = posted(StaffForm, request)
    if form.is_valid():
        set_staff(collection, form.cleaned_data["table"])
        messages.success(request, "The directory, peers and search now keep to this table.")
        return redirect("people_staff", pk)
    entries = collection.staff.select_related("person").annotate(
        papers=Count("person__authorships")
    )
    if typed := query_of(request):
        named = people_named(collection.people.all(), typed)
        entries = entries.filter(Q(person__in=named) | Q(department__icontains=typed))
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


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    set_staff(fetch(request, Collection, pk, Role.MANAGER), [])
    messages.success(request, "The staff table was removed. Every author is listed again.")
    return redirect("people_staff", pk)
