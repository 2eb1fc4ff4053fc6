from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Field, File, Query, Router, Schema, Status, UploadedFile

from corpus.access import fetch, signed_in
from corpus.imports import attachments, intake, stages
from corpus.imports.preview import as_seen_by
from corpus.imports.uploads import as_sources
from corpus.models import Collection, Document, Import, ImportNote, Outcome, Role, State
from corpus.readers.choices import LAST_HEADER_ROW
from corpus.readers.columns import FIELDS
from kpsite.api.conventions import NO_CONTENT, Input, Page, Paging, page_of
from kpsite.api.jobs import JobOut

router = Router(tags=["Imports"])

StageName: Any = Literal[(*Import.Stage.values, State.CANCELLED.value, State.FAILED.value)]
FieldName: Any = Literal[("", *FIELDS)]


class ImportOut(Schema):
    id: int
    name: str
    stage: StageName = Field(validation_alias="status")
    counts: dict[str, int] = Field(validation_alias="tally")
    created_at: datetime
    job: JobOut | None


class ColumnOut(Schema):
    name: str
    field: str = Field(description="Empty if the column is left out.")
    example: str


class ImportDetail(ImportOut):
    columns: list[ColumnOut]
    preview: dict[str, Any] = Field(
        description="Counts, and the first records, changes and refusals."
    )
    findings: dict[str, Any] = Field(
        description="Each table's header and first rows, and what is not Unicode."
    )


class Mapping(Input):
    columns: dict[str, FieldName] = {}
    encoding: str = Field("", description="Of the files that are not Unicode, such as `cp1250`.")
    header_rows: dict[str, Annotated[int, Field(ge=0, le=LAST_HEADER_ROW)]] = Field(
        {}, description="The header's line in each table that `findings` names, or 0 for none."
    )


class NoteOut(Schema):
    id: int
    outcome: Outcome
    file: str
    line: int
    cause: str
    document_id: int | None


class Settlement(Input):
    same_document: bool


class Attached(Schema):
    added: int
    refusals: list[str]


@router.get("/collections/{collection_id}/imports", response=Page[ImportOut])
def list_imports(request: HttpRequest, collection_id: int, paging: Query[Paging]) -> Any:
    """For curators, like all calls about imports."""
    imports = fetch(request, Collection, collection_id, Role.CURATOR).imports
    return page_of(
        request, paging, imports.select_related("job").defer("preview", "columns", "findings")
    )


@router.post("/collections/{collection_id}/imports", response={202: ImportDetail})
def upload_files(request: HttpRequest, collection_id: int, files: File[list[UploadedFile]]) -> Any:
    """A job reads the files. When the `stage` is `preview`, confirm the import to store them."""
    collection = fetch(request, Collection, collection_id, Role.CURATOR)
    return Status(202, stages.begin_import(collection, files, signed_in(request)))


@router.get("/imports/{import_id}", response=ImportDetail)
def get_import(request: HttpRequest, import_id: int) -> Any:
    return as_seen_by(request.user, fetch(request, Import, import_id, Role.CURATOR))


@router.post("/imports/{import_id}/columns", response={202: ImportDetail})
def correct_columns(request: HttpRequest, import_id: int, body: Mapping) -> Any:
    """Corrects how the files are read, and previews them again. "" leaves a column out."""
    stages.read_again(get_import(request, import_id).pk, signed_in(request), **body.dict())
    return Status(202, get_import(request, import_id))


@router.post("/imports/{import_id}/confirm", response={202: ImportDetail})
def confirm_import(request: HttpRequest, import_id: int) -> Any:
    stages.confirm_import(get_import(request, import_id).pk, signed_in(request))
    return Status(202, get_import(request, import_id))


@router.delete("/imports/{import_id}", response={204: None})
def discard_import(request: HttpRequest, import_id: int) -> Any:
    """Documents that it has stored stay."""
    stages.discard_import(get_import(request, import_id))
    return NO_CONTENT


@router.get("/imports/{import_id}/notes", response=Page[NoteOut])
def list_notes(
    request: HttpRequest, import_id: int, paging: Query[Paging], outcome: Outcome | None = None
) -> Any:
    """The report: each refusal, conflict and change, with its line and cause."""
    notes = get_import(request, import_id).notes.defer("record")
    return page_of(request, paging, notes.filter(outcome=outcome) if outcome else notes)


@router.post("/import-notes/{note_id}/settle", response=ImportOut)
def settle_conflict(request: HttpRequest, note_id: int, body: Settlement) -> Any:
    """The held record updates the stored document, or else becomes a document of its own."""
    note = fetch(request, ImportNote, note_id, Role.CURATOR)
    if body.same_document:
        intake.update_stored(note.of_id, note.pk)
    else:
        intake.add_separately(note.of_id, [note.pk])
    return get_import(request, note.of_id)


@router.post("/imports/{import_id}/add-conflicts", response={202: ImportOut})
def add_all_conflicts(request: HttpRequest, import_id: int) -> Any:
    """Every held record becomes a document of its own."""
    stages.add_all_conflicts(get_import(request, import_id).pk, signed_in(request))
    return Status(202, get_import(request, import_id))


@router.post("/documents/{document_id}/files", response=Attached)
def attach_files(request: HttpRequest, document_id: int, files: File[list[UploadedFile]]) -> Any:
    """Their text, such as a syllabus, goes after the document's own."""
    document = fetch(request, Document, document_id, Role.CURATOR)
    added, refusals = attachments.add_files(document.pk, as_sources(files))
    return {"added": added, "refusals": list(map(str, refusals))}
