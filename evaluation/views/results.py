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

# A run may return every candidate.
MARKED_PHRASES = 50


def results_of(request: HttpRequest, pk: int, role: Role = Role.VIEWER) -> ReportResults:
    # In one query, so that a job that has ended never comes with a report that has not.
    report = fetch(request, Report.objects.select_related("job"), pk, role)
    return ReportResults(report, request.GET.get("metric", DEFAULT_METRIC))


def _context_of(results: ReportResults, **more: Any) -> dict[str, Any]:
    return {"results": results, "report": results.report, **more}


def leaderboard(request: HttpRequest, pk: int) -> HttpResponse:
    results = results_of(request, pk)
    report = results.report
    context = _context_of(
        results, caveats=list(caveats_of(results)), left_out=results.count(ItemStatus.LEARNED)
    )
    if results.places:
        items = visible_items(report, signed_in(request)).scored()
        worst = items.worst_first(results.winner, results.column)[:WORST_SHOWN]
        context |= {
            "winner": report.contestants[results.winner],
            "standing": standing_of(report, results.winner),
            "worst": scores_of(worst, results.column),
        }
    return render(request, "evaluation/report.html", context)


@require_POST
def make_default(request: HttpRequest, pk: int) -> HttpResponse:
    report = fetch(request, Report, pk, Role.MANAGER)
    name = make_contestant_default(report, request.POST.get("choice", ""), signed_in(request))
    messages.success(request, f"{name} is now the default method.")
    return redirect(f"{report.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))


def gold(request: HttpRequest, pk: int) -> HttpResponse:
    results = results_of(request, pk)
    if not results.places:
        return redirect(results.report)
    return render(request, "evaluation/gold.html", _context_of(results))


def studies(request: HttpRequest, pk: int) -> HttpResponse:
    results = results_of(request, pk, Role.CURATOR if request.method == "POST" else Role.VIEWER)
    report = results.report
    if request.method == "POST":
        start_study(report, request.POST.get("kind", ""), signed_in(request))
        return redirect("report_studies", pk)
    if not results.places:
        return redirect(report)
    made = {study.kind: study for study in report.studies.select_related("job")}
    rows = [
        (kind, study := made.get(name), [ResultTable(**t) for t in (study and study.tables) or ()])
        for name, kind in studies_for(report).items()
    ]
    return render(request, "evaluation/studies.html", _context_of(results, studies=rows))


def items(request: HttpRequest, pk: int) -> HttpResponse:
    results = results_of(request, pk)
    report = results.report
    if not report.summary:
        return redirect(report)
    visible = visible_items(report, signed_in(request))
    show = asked if (asked := request.GET.get("show", "")) in FILTERS else "scored"
    choice, first = request.GET.get("method"), results.winner if results.places else 0
    by = report.choices.index(choice) if choice in report.choices else first
    found = visible.filter(FILTERS[show][1], containing(query_of(request), "label"))
    page = paged(request, found.worst_first(by, results.column))
    context = _context_of(
        results,
        page=page,
        rows=scores_of(page, results.column),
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
    results = ReportResults(report, request.GET.get("metric", DEFAULT_METRIC))
    context = _context_of(results, item=item, version=version_named(report.collection, report.gold))
    if item.guesses:
        answer, [(_, scores)] = item.answer(report), scores_of([item], results.column)
        marked = [mark(guesses[:MARKED_PHRASES], answer) for guesses in item.guesses]
        context |= {
            "targets": answer.targets,
            "methods": zip_longest(report.names, marked, scores),
        }
    return render(request, "evaluation/item.html", context)
