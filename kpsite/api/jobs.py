from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from corpus.access import fetch
from corpus.jobs.control import cancel_job, retry_job
from corpus.models import Batch, Collection, Job, Role, State
from corpus.views.jobs import name_failures
from kpsite.api.conventions import Page, Paging, page_of

router = Router(tags=["Jobs"])


class JobOut(Schema):
    id: int
    collection_id: int
    title: str
    state: State
    is_active: bool
    total: int
    done: int
    failed: int = Field(description="Items that failed alone. The job's state is still `done`.")
    error: str
    created_at: datetime
    finished_at: datetime | None


class Failure(Schema):
    item: str | None
    reason: str


def as_failures(batches: list[Batch]) -> list[dict[str, Any]]:
    return [{"item": item and str(item), "reason": why} for item, why in name_failures(batches)]


@router.get("/collections/{collection_id}/jobs", response=Page[JobOut])
def list_jobs(
    request: HttpRequest, collection_id: int, paging: Query[Paging], active: bool = False
) -> Any:
    """Newest first. Once no job is `active`, all results are up to date."""
    jobs = fetch(request, Collection, collection_id, Role.VIEWER).jobs
    return page_of(request, paging, jobs.active() if active else jobs.all())


@router.get("/jobs/{job_id}", response=JobOut)
def get_job(request: HttpRequest, job_id: int) -> Any:
    return fetch(request, Job, job_id, Role.VIEWER)


@router.get("/jobs/{job_id}/failures", response=Page[Failure])
def list_failures(request: HttpRequest, job_id: int, paging: Query[Paging]) -> Any:
    failed = fetch(request, Job, job_id, Role.VIEWER).batches.filter(state=State.FAILED)
    return page_of(request, paging, failed.exclude(items=[]).order_by("pk"), as_failures)


@router.post("/jobs/{job_id}/cancel", response=JobOut, summary="Cancel Job")
def cancel(request: HttpRequest, job_id: int) -> Any:
    """For curators."""
    cancel_job(fetch(request, Job, job_id, Role.CURATOR).pk)
    return get_job(request, job_id)


@router.post("/jobs/{job_id}/retry", response=JobOut, summary="Retry Job")
def retry(request: HttpRequest, job_id: int) -> Any:
    """For curators. What is done stays done."""
    retry_job(fetch(request, Job, job_id, Role.CURATOR).pk)
    return get_job(request, job_id)
