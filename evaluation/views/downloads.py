"""Any table as CSV or LaTeX, and its chart as SVG."""

from django.http import Http404, HttpRequest, StreamingHttpResponse

from common.downloads import csv_download, download, svg_download
from corpus.access import fetch, signed_in
from corpus.models import Role
from evaluation.learning import findings_of
from evaluation.models import Lesson, Report
from evaluation.reports.results import item_rows
from evaluation.tables.latex import as_latex
from evaluation.tables.table import ResultTable, chart_of
from evaluation.views.results import results_of


def _table_download(
    table: ResultTable | None, form: str, protocol: str = ""
) -> StreamingHttpResponse:
    if table and form == "csv":
        return csv_download(table.name, [table.header, *table.rows])
    if table and form == "tex":
        content_type = "application/x-tex; charset=utf-8"
        return download(table.name, form, content_type, [as_latex(table, protocol)])
    if table and form == "svg" and (chart := chart_of(table)):
        return svg_download(table.name, chart)
    raise Http404


def report_table(request: HttpRequest, pk: int, name: str, form: str) -> StreamingHttpResponse:
    results = results_of(request, pk)
    return _table_download(results.tables().get(name), form, results.protocol)


def item_scores(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    report = fetch(request, Report, pk, Role.VIEWER)
    return csv_download("item-scores", item_rows(report, signed_in(request)))


def lesson_table(request: HttpRequest, pk: int, name: str, form: str) -> StreamingHttpResponse:
    curves = (finding.curve for finding in findings_of(fetch(request, Lesson, pk, Role.VIEWER)))
    return _table_download(next((c for c in curves if c and c.name == name), None), form)
