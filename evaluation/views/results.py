"""A report's tables, its items worst first, and each method's guesses for one of them."""

from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.gold import version_named
from common.pages import paged, query_of, render_page
from common.search import containing
from corpus.access import fetch, signed_in
from corpus.models import Role
from evaluation.metrics.matching import mark
from evaluation.metrics.table import DEFAULT_METRIC
from evaluation.models import ItemStatus, Report, ReportItem
from evaluation.reports.contestants import make_contestant_default, standing_of
from evaluation.reports.results import FILTERS, ReportResults, caveats_of, scores_of, visible_items
from evaluation.studies.job import start_study
from evaluation.studies.table import studies_for
from evaluation.tables.table import ResultTable

WORST_SHOWN = 5


def results_of(request: HttpRequest, pk: int, role: Role = Role.VIEWER) -> ReportResults:
    # In one query, so that a job that has ended never comes with a report that has not.
    report = fetch(request, Report.objects.select_related("job"), pk, role)
    return ReportResults(report, request.GET.get("metric", DEFAULT_METRIC))


def context_of(reading: ReportResults, **more: Any) -> dict[str, Any]:
    return {"reading": reading, "report": reading.report, **more}


def leaderboard(request: HttpRequest, pk: int) -> HttpResponse:
    reading = results_of(request, pk)
    report = reading.report
    context = context_of(
        reading, caveats=list(caveats_of(reading)), left_out=reading.count(ItemStatus.LEARNED)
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
    reading = results_of(request, pk)
    if not reading.places:
        return redirect(reading.report)
    return render(request, "evaluation/gold.html", context_of(reading))


def studies(request: HttpRequest, pk: int) -> HttpResponse:
    reading = results_of(request, pk, Role.CURATOR if request.method == "POST" else Role.VIEWER)
    report = reading.report
    if request.method == "POST":
        start_study(report, request.POST.get("kind", ""), signed_in(request))
        return redirect("report_studies", pk)
    if not reading.places:
        return redirect(report)
    made = {study.kind: study for study in report.studies.select_related("job")}
    rows = [
        (kind, study := made.get(name), [ResultTable(**t) for t in (study and study.tables) or ()])
        for name, kind in studies_for(report).items()
    ]
    return render(request, "evaluation/studies.html", context_of(reading, studies=rows))


# A run may return every candidate.
MARKED_PHRASES = 50


def items(request: HttpRequest, pk: int) -> HttpResponse:
    reading = results_of(request, pk)
    report = reading.report
    if not report.summary:
        return redirect(report)
    visible = visible_items(report, signed_in(request))
    show = asked if (asked := request.GET.get("show", "")) in FILTERS else "scored"
    choice, first = request.GET.get("method"), reading.winner if reading.places else 0
    by = report.choices.index(choice) if choice in report.choices else first
    found = visible.filter(FILTERS[show][1], containing(query_of(request), "label"))
    page = paged(request, found.worst_first(by, reading.column))
    context = context_of(
        reading,
        page=page,
        rows=scores_of(page, reading.column),
        filters={name: label for name, (label, _) in FILTERS.items()},
        show=show,
        by=report.choices[by],
        hidden=report.items.count() - visible.count(),
    )
    return render_page(request, "evaluation/items.html", context)


def item(request: HttpRequest, pk: int) -> HttpResponse:
    item = fetch(request, ReportItem, pk, Role.VIEWER)
    report = item.report
    if not visible_items(report, signed_in(request)).filter(pk=pk).exists():
        raise PermissionDenied("You are annotating this, so its gold is hidden from you for now.")
    reading = ReportResults(report, request.GET.get("metric", DEFAULT_METRIC))
    context = context_of(reading, item=item, version=version_named(report.collection, report.gold))
    if item.guesses:
        answer, [(_, scores)] = item.answer(report), scores_of([item], reading.column)
        marked = [mark(guesses[:MARKED_PHRASES], answer) for guesses in item.guesses]
        context |= {
            "targets": answer.targets,
            "methods": zip_longest(report.names, marked, scores),
        }
    return render(request, "evaluation/item.html", context)
