"""A report's items, worst first, and each method's guesses for one of them."""

from itertools import zip_longest

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.gold import version_named
from corpus.access import fetch, signed_in
from corpus.models import Role
from corpus.search import containing
from corpus.views.pages import paged, query_of, render_page
from evaluation.metrics.marks import mark
from evaluation.metrics.table import DEFAULT_METRIC
from evaluation.models import ReportItem
from evaluation.reports.items import FILTERS, scores_of, visible_items
from evaluation.reports.reading import Reading
from evaluation.views.results import context_of, reading_of

# A run may return every candidate.
MARKED_PHRASES = 50


def items(request: HttpRequest, pk: int) -> HttpResponse:
    reading = reading_of(request, pk)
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
    reading = Reading(report, request.GET.get("metric", DEFAULT_METRIC))
    context = context_of(reading, item=item, version=version_named(report.collection, report.gold))
    if item.guesses:
        answer, [(_, scores)] = item.answer(report), scores_of([item], reading.column)
        marked = [mark(guesses[:MARKED_PHRASES], answer) for guesses in item.guesses]
        context |= {
            "targets": answer.targets,
            "methods": zip_longest(report.names, marked, scores),
        }
    return render(request, "evaluation/item.html", context)
