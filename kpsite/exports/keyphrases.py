"""A run's keyphrases. `kpsite evaluate` reads each form as predictions."""

from collections.abc import Iterable, Iterator, Sequence

from django.db.models import F
from django.http import HttpRequest, StreamingHttpResponse

from common.downloads import ids_of, jsonl_download, rows_download, streamed
from common.errors import InputError
from common.json_text import json_line
from corpus.access import access_of, fetch
from corpus.models import Role
from extraction.models import Result, Run
from extraction.views.documents import visible_results

NAMES = {
    "external_id": F("document__external_id"),
    "label": F("document__label"),
    "present_digest": F("document__digest"),
}
BEHIND = "The text or the stop phrases have changed since this was made."


def chosen_run(request: HttpRequest, run_id: int | None) -> Run:
    collection = access_of(request).collection
    if run_id is not None:
        return fetch(request, collection.runs.all(), run_id, Role.VIEWER)
    if not (run := Run.objects.default_of(collection)):
        raise InputError("There are no keyphrases yet. Import some documents first.")
    return run


def as_objects(results: Iterable) -> Iterator[dict]:
    for result in results:
        is_current = result.digest == result.present_digest and result.recipe
        yield {
            "id": result.external_id or str(result.document_id),
            "title": result.label,
            "language": result.language,
            "keyphrases": result.keyphrases,
            "notice": result.notice if is_current else BEHIND,
            "provenance": result.provenance,
        }


def as_rows(objects: Iterable[dict]) -> Iterator[Sequence[object]]:
    yield "id", "title", "rank", "phrase", "score", "method", "model", "note"
    for each in objects:
        names, made = (each["id"], each["title"]), each["provenance"]
        method = made["method"], made["model_version"]
        for rank, found in enumerate(each["keyphrases"], 1):
            yield *names, rank, found["phrase"], found["score"], *method, each["notice"]
        if not each["keyphrases"]:
            yield *names, "", "", "", *method, each["notice"]


def export_keyphrases(request: HttpRequest, run_id: int | None, form: str) -> StreamingHttpResponse:
    run = chosen_run(request, run_id)
    ids = ids_of(visible_results(request).filter(run=run), order="document")
    results = streamed(Result.objects.annotate(**NAMES), ids)
    name, objects = f"{run.collection} {run.method} keyphrases", as_objects(results)
    if form == "jsonl":
        return jsonl_download(name, map(json_line, objects))
    return rows_download(name, as_rows(objects), form)
