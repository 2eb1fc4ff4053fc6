from collections.abc import Sequence
from typing import Any

from django.apps import apps
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from common.pages import paged, query_of, render_page
from common.search import containing
from corpus.access import fetch
from corpus.jobs.control import cancel_job, retry_job
from corpus.models import Batch, Collection, Job, Role, State


def jobs(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.VIEWER)
    page = paged(request, collection.jobs.filter(containing(query_of(request), "title")))
    context = {"page": page, "busy": collection.jobs.active().exists()}
    return render_page(request, "corpus/jobs.html", context)


def name_failures(batches: Sequence[Batch]) -> list[tuple[Any, str]]:
    """Each failed item, as its object where it has one, with the reason."""
    objects: dict[str, dict[Any, Any]] = {"": {}}
    for model in {batch.model for batch in batches} - {""}:
        ids = [batch.object_id for batch in batches if batch.model == model]
        objects[model] = apps.get_model(model).objects.in_bulk(ids)
    return [(objects[batch.model].get(batch.object_id), batch.error) for batch in batches]


def job(request: HttpRequest, pk: int) -> HttpResponse:
    job = fetch(request, Job, pk, Role.VIEWER)
    page = paged(request, job.batches.filter(state=State.FAILED).exclude(items=[]).order_by("pk"))
    context = {"job": job, "page": page, "failures": name_failures(list(page))}
    return render(request, "corpus/job.html", context)


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """The bar that a page polls while it waits for a job. The page reloads when the job ends."""
    job = fetch(request, Job, pk, Role.VIEWER)
    if not job.is_active:
        return HttpResponseClientRefresh()
    return render(request, "components/job.html", {"job": job, "poll": True})


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    job = fetch(request, Job, pk, Role.CURATOR)
    cancel_job(job.pk)
    return redirect(job)


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    job = fetch(request, Job, pk, Role.CURATOR)
    retry_job(job.pk)
    return redirect(job)
