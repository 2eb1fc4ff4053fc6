"""The files of the Export page, and archives."""

from typing import Any, Literal

from django.http import HttpRequest
from ninja import File, Router, Status, UploadedFile

from common.downloads import TableFormat
from corpus.access import fetch, signed_in
from corpus.models import Collection, Role
from kpsite.api.conventions import GIVES_A_FILE
from kpsite.api.jobs import JobOut
from kpsite.archive.restore import start_restoring
from kpsite.exports.documents import export_documents
from kpsite.exports.gold import export_gold
from kpsite.exports.keyphrases import export_keyphrases
from kpsite.exports.profiles import export_profiles
from kpsite.views.archives import export_archive

router = Router(tags=["Exports"])


@router.get("/collections/{collection_id}/exports/keyphrases", openapi_extra=GIVES_A_FILE)
def download_keyphrases(
    request: HttpRequest, collection_id: int, run: int | None = None, format: TableFormat = "jsonl"
) -> Any:
    """Of the default run, unless another is given."""
    fetch(request, Collection, collection_id, Role.VIEWER)
    return export_keyphrases(request, run, format)


@router.get("/collections/{collection_id}/exports/gold", openapi_extra=GIVES_A_FILE)
def download_gold(
    request: HttpRequest,
    collection_id: int,
    source: str,
    format: Literal[TableFormat, "key", "bio"] = "jsonl",
    by_annotator: bool = False,
) -> Any:
    fetch(request, Collection, collection_id, Role.VIEWER)
    return export_gold(request, source, format, by_annotator)


@router.get("/collections/{collection_id}/exports/profiles", openapi_extra=GIVES_A_FILE)
def download_profiles(
    request: HttpRequest,
    collection_id: int,
    group: int | None = None,
    format: TableFormat = "jsonl",
) -> Any:
    """Of all people among everyone, or of a group's members among each other."""
    fetch(request, Collection, collection_id, Role.VIEWER)
    return export_profiles(request, group, format)


@router.get("/collections/{collection_id}/exports/documents", openapi_extra=GIVES_A_FILE)
def download_references(
    request: HttpRequest,
    collection_id: int,
    keywords: str = "",
    format: Literal["bib", "ris"] = "bib",
) -> Any:
    """`keywords` is `run:ID` or a source of gold; by default, the default run."""
    fetch(request, Collection, collection_id, Role.VIEWER)
    return export_documents(request, keywords, format)


@router.get("/collections/{collection_id}/exports/archive", openapi_extra=GIVES_A_FILE)
def download_archive(request: HttpRequest, collection_id: int) -> Any:
    """For managers. The whole collection, to restore in any installation."""
    return export_archive(request, collection_id)


@router.post("/archives", response={202: JobOut})
def restore_archive(request: HttpRequest, archive: File[UploadedFile]) -> Any:
    """A job restores it as a new, private collection that you manage."""
    return Status(202, start_restoring(archive, signed_in(request)))
