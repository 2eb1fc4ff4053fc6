from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile

from corpus.access import fetch, signed_in
from corpus.imports.uploads import as_sources
from corpus.models import Collection, Role
from evaluation.gold import source_in, sources_in
from evaluation.metrics.matching import DEFAULT_MATCHING, MATCHINGS
from evaluation.metrics.table import DEFAULT_METRIC, METRICS
from evaluation.models import Report, ReportItem
from evaluation.reports.contestants import contestants_in
from evaluation.reports.job import start_report
from evaluation.reports.results import ReportResults, caveats_of, visible_items
from evaluation.reports.uploads import save_predictions
from kpsite.api.conventions import Input, Page, Paging, delete_if_confirmed, page_of
from kpsite.api.jobs import JobOut

router = Router(tags=["Reports"])

Matching: Any = Literal[tuple(MATCHINGS)]
MetricName: Any = Literal[tuple(METRICS)]


class ChoiceOut(Schema):
    choice: str
    name: str


class GoldChoice(ChoiceOut):
    contestants: list[ChoiceOut]


class ReportIn(Input):
    gold: str = Field("", description="One of the report choices; by default, the first.")
    contestants: list[str] | None = None
    matching: Matching = DEFAULT_MATCHING
    split: str = ""
    present_only: bool = False
    include_learned: bool = False


class ReportOut(Schema):
    id: int
    gold: str
    gold_label: str
    contestants: list[ChoiceOut]
    created_at: datetime
    job: JobOut | None


class StandingOut(Schema):
    name: str
    mean: float
    interval: list[float]
    holm_p: float | None = Field(description="Of its difference from the winner.")
    scores: dict[str, float] = Field(description="Every metric, as a fraction.")


class TableOut(Schema):
    name: str
    title: str
    note: str
    header: list[str]
    rows: list[list[Any]]


class ReportDetail(ReportOut):
    verdict: str | None = Field(description="Null until the job has ended.")
    protocol: str
    caveats: list[str] = Field(description="What to know before trusting the numbers.")
    leaderboard: list[StandingOut]
    tables: list[TableOut]


class ReportItemOut(Schema):
    label: str
    document_id: int | None
    person_id: int | None
    status: str
    guesses: list[list[str]] = Field(description="In the order of the contestants.")
    scores: list[dict[str, float]]

    @staticmethod
    def resolve_scores(item: ReportItem) -> list[dict[str, float]]:
        return [dict(zip(item.report.metrics, own, strict=True)) for own in item.scores]


class UploadOut(ChoiceOut):
    unmatched: int = Field(description="How many of the file's ids name nothing here.")


@router.get("/collections/{collection_id}/report-choices", response=list[GoldChoice])
def list_report_choices(request: HttpRequest, collection_id: int) -> Any:
    """Each gold that a report can use, with the contestants that suit it."""
    collection = fetch(request, Collection, collection_id, Role.VIEWER)
    sources = sources_in(collection).values()
    kinds = {source.member_kind for source in sources}
    suiting = {kind: list(contestants_in(collection, kind).values()) for kind in kinds}
    return [
        {"choice": each.choice, "name": each.label, "contestants": suiting[each.member_kind]}
        for each in sources
    ]


@router.post("/collections/{collection_id}/predictions", response={201: UploadOut})
def upload_predictions(
    request: HttpRequest, collection_id: int, file: File[UploadedFile], gold: Form[str] = ""
) -> Any:
    """For curators. An outside tool's phrases become a contestant for gold of this kind."""
    collection = fetch(request, Collection, collection_id, Role.CURATOR)
    kind = source_in(collection, gold).member_kind
    return Status(201, save_predictions(collection, as_sources([file])[0], kind))


@router.get("/collections/{collection_id}/reports", response=Page[ReportOut])
def list_reports(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    reports = fetch(request, Collection, collection_id, Role.VIEWER).reports
    return page_of(request, paging, reports.select_related("job").defer("summary"))


@router.post("/collections/{collection_id}/reports", response={202: ReportOut})
def add_report(request: HttpRequest, collection_id: int, body: ReportIn) -> Any:
    """For curators. A job scores the contestants against the gold."""
    collection = fetch(request, Collection, collection_id, Role.CURATOR)
    return Status(202, start_report(collection, user=signed_in(request), **body.dict()))


@router.get("/reports/{report_id}", response=ReportDetail)
def get_report(request: HttpRequest, report_id: int, metric: MetricName = DEFAULT_METRIC) -> Any:
    """`metric` decides the order of the leaderboard."""
    report = fetch(request, Report, report_id, Role.VIEWER)
    results = ReportResults(report, metric)
    return vars(report) | {
        "job": report.job,
        "verdict": results.verdict if report.summary else None,
        "protocol": results.protocol,
        "caveats": [caveat.text for caveat in caveats_of(results)],
        "leaderboard": [
            vars(p) | {"name": report.names[p.method], "scores": results.means(p.method)}
            for p in results.places
        ],
        "tables": list(results.tables().values()),
    }


@router.get("/reports/{report_id}/items", response=Page[ReportItemOut])
def list_report_items(request: HttpRequest, report_id: int, paging: Query[Paging]) -> Any:
    """Without those that you annotate in an open campaign."""
    report = fetch(request, Report, report_id, Role.VIEWER)
    return page_of(request, paging, visible_items(report, signed_in(request)))


@router.delete("/reports/{report_id}", response={204: None})
def delete_report(request: HttpRequest, report_id: int, confirm: bool = False) -> Any:
    """For curators."""
    return delete_if_confirmed(fetch(request, Report, report_id, Role.CURATOR), confirm)
