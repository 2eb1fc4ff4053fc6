"""The list of reports, and starting or deleting one."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from common.components import counted
from common.forms import posted, refusals_on
from common.pages import confirm_deletion, paged, query_of, render_page
from common.search import containing
from corpus.access import access_of, fetch, signed_in
from corpus.imports.uploads import as_sources
from corpus.models import Collection, Role, User
from evaluation.forms import NEW_RUN, ReportForm
from evaluation.gold import sources_in
from evaluation.models import Report, Upload
from evaluation.reports.job import repeat_report, start_report
from evaluation.reports.results import ReportResults
from evaluation.reports.uploads import check_size, save_predictions
from extraction.methods import Settings
from extraction.runs import start_run


def reports(request: HttpRequest, pk: int) -> HttpResponse:
    role = Role.CURATOR if request.method == "POST" else Role.VIEWER
    collection, form = fetch(request, Collection, pk, role), None
    if sources := sources_in(collection):
        options = {"asked": request.GET.get("gold", ""), "may_run": access_of(request).manage}
        form = posted(ReportForm, request, collection=collection, sources=sources, **options)
        if form.is_valid():
            with refusals_on(form):
                return redirect(_start_from(request, collection, form))
    found = collection.reports.filter(containing(query_of(request), "gold_label"))
    page = paged(request, found.select_related("job"), 10)
    context = {
        "form": form,
        "page": page,
        "all_results": [ReportResults(report) for report in page],
        "uploads": collection.prediction_uploads.all(),
    }
    return render_page(request, "evaluation/reports.html", context)


def _start_from(request: HttpRequest, collection: Collection, form: ReportForm) -> Report:
    choices = dict(form.cleaned_data)
    if file := choices.pop("predictions"):
        check_size(file.name, file.size)
        [source] = as_sources([file], request)
        upload = save_predictions(collection, source, form.source.member_kind)
        choices["contestants"] = [*choices["contestants"], upload.choice]
        if upload.unmatched:
            ignored = counted(upload.unmatched, "item")
            messages.warning(request, f"Ignored {ignored} in {file.name} that are not here.")
    user = signed_in(request)
    with transaction.atomic():
        contestants = [_with_run(collection, each, user) for each in choices.pop("contestants")]
        return start_report(collection, contestants=contestants, user=user, **choices)


def _with_run(collection: Collection, choice: str, user: User) -> str:
    """A method that has not been run here is started now, and the report waits for it."""
    if not choice.startswith(NEW_RUN):
        return choice
    return f"run:{start_run(collection, choice.removeprefix(NEW_RUN), Settings(), user=user).pk}"


@require_POST
def repeat(request: HttpRequest, pk: int) -> HttpResponse:
    report = fetch(request, Report, pk, Role.CURATOR)
    switches = [name for name in ("present_only", "include_learned") if name in request.POST]
    changes = {name: request.POST[name] == "yes" for name in switches}
    return redirect(repeat_report(report, signed_in(request), **changes))


def delete_report(request: HttpRequest, pk: int) -> HttpResponse:
    report = fetch(request, Report, pk, Role.CURATOR)
    return confirm_deletion(request, report, reverse("reports", args=[report.collection_id]))


def delete_upload(request: HttpRequest, pk: int) -> HttpResponse:
    upload = fetch(request, Upload, pk, Role.CURATOR)
    return confirm_deletion(request, upload, reverse("reports", args=[upload.collection_id]))
