from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema, Status

from corpus.access import fetch, signed_in
from corpus.models import Collection, Job, Role
from extraction.methods import Settings
from extraction.models import Run
from extraction.runs import awaited_by, delete_run, make_default, start_run
from extraction.views.documents import visible_results
from kpsite.api.conventions import Input, Page, Paging, delete_if_confirmed, page_of
from kpsite.api.extraction import KeyphraseOut, MethodName, settings_schema
from kpsite.api.jobs import JobOut

router = Router(tags=["Runs"])

# Stop phrases belong to the collection.
RunSettings = settings_schema("RunSettings", without={"stop_phrases"})


class RunOut(Schema):
    id: int
    name: str
    method: str
    settings: dict[str, Any]
    is_automatic: bool
    is_default: bool
    created_at: datetime
    job: JobOut | None

    @staticmethod
    def resolve_job(run: Run) -> Job | None:
        return awaited_by(run) or run.job


class RunIn(Input):
    method: MethodName
    name: str = Field("", max_length=200)
    settings: RunSettings = RunSettings()  # type: ignore[valid-type]


class ResultOut(Schema):
    document_id: int
    keyphrases: list[KeyphraseOut]
    language: str
    notice: str
    provenance: dict[str, Any]


@router.get("/collections/{collection_id}/runs", response=Page[RunOut])
def list_runs(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    """The default run comes first."""
    runs = fetch(request, Collection, collection_id, Role.VIEWER).runs
    return page_of(request, paging, runs.select_related("job"))


@router.post("/collections/{collection_id}/runs", response={202: RunOut})
def add_run(request: HttpRequest, collection_id: int, body: RunIn) -> Any:
    """For managers. A job applies the method to every document."""
    collection, user = fetch(request, Collection, collection_id, Role.MANAGER), signed_in(request)
    settings = Settings.from_dict(body.dict()["settings"])
    return Status(202, start_run(collection, body.method, settings, user=user, name=body.name))


@router.get("/runs/{run_id}", response=RunOut)
def get_run(request: HttpRequest, run_id: int) -> Any:
    return fetch(request, Run, run_id, Role.VIEWER)


@router.get("/runs/{run_id}/results", response=Page[ResultOut])
def list_results(request: HttpRequest, run_id: int, paging: Query[Paging]) -> Any:
    """Without the documents that you annotate in an open campaign."""
    run = fetch(request, Run, run_id, Role.VIEWER)
    results = visible_results(request).filter(run=run)
    return page_of(request, paging, results.order_by("document"))


@router.post("/runs/{run_id}/default", response=RunOut)
def choose_default_run(request: HttpRequest, run_id: int) -> Any:
    """For managers. Pages then show this run's phrases."""
    make_default(fetch(request, Run, run_id, Role.MANAGER))
    return get_run(request, run_id)


@router.delete("/runs/{run_id}", response={204: None})
def remove_run(request: HttpRequest, run_id: int, confirm: bool = False) -> Any:
    """For managers."""
    run = fetch(request, Run, run_id, Role.MANAGER)
    return delete_if_confirmed(run, confirm, lambda: delete_run(run))
