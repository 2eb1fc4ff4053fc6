"""A report's tables."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from corpus.access import fetch, signed_in
from corpus.models import Role
from evaluation.metrics.table import DEFAULT_METRIC
from evaluation.models import Report, Status
from evaluation.reports.caveats import caveats_of
from evaluation.reports.defaults import make_contestant_default, standing_of
from evaluation.reports.items import scores_of, visible_items
from evaluation.reports.reading import Reading
from evaluation.studies.running import start_study
from evaluation.studies.table import studies_for
from evaluation.tables.table import Table

WORST_SHOWN = 5


def reading_of(request: HttpRequest, pk: int, role: Role = Role.VIEWER) -> Reading:
    # In one query, so that a job that has ended never comes with a report that has not.
    report = fetch(request, Report.objects.select_related("job"), pk, role)
    return Reading(report, request.GET.get("metric", DEFAULT_METRIC))


def context_of(reading: Reading, **more: Any) -> dict[str, Any]:
    return {"reading": reading, "report": reading.report, **more}


def leaderboard(request: HttpRequest, pk: int) -> HttpResponse:
    reading = reading_of(request, pk)
    report = reading.report
    context = context_of(
        reading, caveats=list(caveats_of(reading)), left_out=reading.count(Status.LEARNED)
    )
    if reading.places:
        items = visible_items(report, signed_in(request)).scored()
        worst = items.worst_first(reading.winner, reading.column)[:WORST_SHOWN]
        context |= {
            "winner": report.contestants[reading.winner],
            "standing": standing_of(report, reading.winner),
            "worst": scores_of(worst, reading.column),
        }
    return render(request, "evaluation/report.html", context)


@require_POST
def make_default(request: HttpRequest, pk: int) -> HttpResponse:
    report = fetch(request, Report, pk, Role.MANAGER)
    name = make_contestant_default(report, request.POST.get("choice", ""), signed_in(request))
    messages.success(request, f"{name} is now the default method.")
    return redirect(f"{report.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))


def gold(request: HttpRequest, pk: int) -> HttpResponse:
    reading = reading_of(request, pk)
    if not reading.places:
        return redirect(reading.report)
    return render(request, "evaluation/gold.html", context_of(reading))


def studies(request: HttpRequest, pk: int) -> HttpResponse:
    reading = reading_of(request, pk, Role.CURATOR if request.method == "POST" else Role.VIEWER)
    report = reading.report
    if request.method == "POST":
        start_study(report, request.POST.get("kind", ""), signed_in(request))
        return redirect("report_studies", pk)
    if not reading.places:
        return redirect(report)
    made = {study.kind: study for study in report.studies.select_related("job")}
    rows = [
        (kind, study := made.get(name), [Table(**t) for t in (study and study.tables) or ()])
        for name, kind in studies_for(report).items()
    ]
    return render(request, "evaluation/studies.html", context_of(reading, studies=rows))
