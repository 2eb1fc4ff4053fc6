"""Downloading an archive, restoring one, and handing its work to today's accounts."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from common.downloads import download
from common.forms import posted, refusals_on
from common.pages import ask_first
from corpus.access import blinded_documents, fetch, signed_in
from corpus.imports.uploads import ARCHIVE_SUFFIX
from corpus.models import Collection, Role, User
from groups.members import as_id
from kpsite.archive.accounts import hand_over, stand_ins_in
from kpsite.archive.restore import start_restoring
from kpsite.archive.zip_file import archive_of


class ArchiveForm(forms.Form):
    archive = forms.FileField(
        label_suffix="", help_text=f"A {ARCHIVE_SUFFIX} file from a collection’s Export page."
    )


def export_archive(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    if blinded_documents(request.user, collection).exists():
        raise PermissionDenied(
            "An archive holds everyone’s labels, and you annotate in an open campaign. "
            "Close the campaign first, or ask another manager."
        )
    extension = ARCHIVE_SUFFIX.removeprefix(".")
    return download(collection.name, extension, "application/zip", archive_of(collection))


def restore_archive(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), posted(ArchiveForm, request)
    if form.is_valid():
        with refusals_on(form, "archive"):
            return redirect(start_restoring(form.cleaned_data["archive"], user))
    context = {
        "form": form,
        "heading": "Restore an archive",
        "lead": "It becomes a new collection, with all its work. Only you and the site’s manager "
        "see it, until you invite people or publish it.",
        "action": "Restore",
    }
    return render(request, "components/form_page.html", context)


def archived_accounts(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.MANAGER)
    stand_ins = stand_ins_in(collection)
    team = User.objects.filter(
        pk__in=[signed_in(request).pk, *collection.seats.values_list("user", flat=True)]
    )
    if request.method == "POST":
        stand_in = get_object_or_404(stand_ins, pk=as_id(request.POST.get("archived")))
        teammate = get_object_or_404(team, pk=as_id(request.POST.get("user")))
        if "agreed" not in request.POST:
            question = f"Give the work of {stand_in} to {teammate}?"
            sent = {"archived": stand_in.pk, "user": teammate.pk, "agreed": True}
            return ask_first(
                request, question, "This cannot be undone.", "Hand it over", request.path, **sent
            )
        hand_over(collection, stand_in, teammate)
        messages.success(request, f"{teammate} now has the work of {stand_in}.")
        return redirect("archived_accounts", pk)
    context = {"stand_ins": stand_ins, "team": team.order_by("username")}
    return render(request, "kpsite/archived_accounts.html", context)
