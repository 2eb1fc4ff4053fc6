"""The pages of an import: upload, preview, report and conflicts."""

from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from common.components import counted
from common.forms import posted, refusals_on
from common.pages import ask_first, paged, query_of, render_page
from common.search import containing
from corpus.access import fetch, signed_in
from corpus.forms import PasteForm, ReadingForm, UploadForm
from corpus.imports import attachments, intake, stages
from corpus.imports.intake import store_record
from corpus.imports.preview import as_seen_by
from corpus.imports.uploads import as_sources
from corpus.models import Collection, Document, Import, ImportNote, Outcome, Role
from corpus.readers.formats import holds_records

NOTED = (Outcome.CONFLICT, Outcome.REFUSED, Outcome.CHANGED)
COLUMNS_A_PAGE = 200


def new_import(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.CURATOR)
    form = posted(UploadForm, request)
    if form.is_valid():
        return redirect(
            stages.begin_import(collection, form.cleaned_data["uploads"], signed_in(request))
        )
    imports = collection.imports.filter(containing(query_of(request), "name")).select_related("job")
    page = paged(request, imports.defer("preview", "columns", "findings"), size=10)
    return render_page(request, "corpus/imports/new.html", {"form": form, "page": page})


def paste(request: HttpRequest, pk: int) -> HttpResponse:
    collection = fetch(request, Collection, pk, Role.CURATOR)
    form = posted(PasteForm, request)
    if form.is_valid():
        with refusals_on(form):
            return _add_pasted(request, collection, form)
    return render(request, "corpus/imports/paste.html", {"form": form})


def _add_pasted(request: HttpRequest, collection: Collection, form: PasteForm) -> HttpResponse:
    if holds_records(text := form.cleaned_data["text"]):
        file = SimpleUploadedFile("pasted.txt", text.encode())
        return redirect(stages.begin_import(collection, [file], signed_in(request)))
    document, is_new = store_record(collection, form.record())
    messages.success(request, "The text was added." if is_new else "This text was here already.")
    return redirect(document)


def show(request: HttpRequest, pk: int) -> HttpResponse:
    upload = as_seen_by(request.user, fetch(request, Import, pk, Role.CURATOR))
    if upload.stage == Import.Stage.PREVIEW:
        return _preview(request, upload)
    outcomes = [outcome for outcome in NOTED if upload.tally[outcome]]
    shown = request.GET.get("show") or next(iter(outcomes), "")
    query = query_of(request)
    notes = upload.notes.filter(containing(query, "cause", "file"), outcome=shown)
    page = paged(request, notes.select_related("document").defer("document__body"))
    context = {"upload": upload, "outcomes": outcomes, "shown": shown, "page": page}
    return render_page(request, "corpus/imports/report.html", context)


def _preview(request: HttpRequest, upload: Import) -> HttpResponse:
    used = [place for place, column in enumerate(upload.columns) if column["field"]]
    left_out = [place for place, column in enumerate(upload.columns) if not column["field"]]
    page = paged(request, used + left_out, COLUMNS_A_PAGE)
    context = {"upload": upload, "form": ReadingForm(upload, page), "page": page}
    return render(request, "corpus/imports/preview.html", context)


@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    """A correction is always previewed before it is used, whichever button was pressed."""
    upload = fetch(request, Import, pk, Role.CURATOR)
    sent = [place for place in range(len(upload.columns)) if f"column_{place}" in request.POST]
    form = ReadingForm(upload, sent, data=request.POST)
    if upload.stage == Import.Stage.PREVIEW and form.is_valid():
        if any((corrections := form.corrections()).values()):
            stages.read_again(pk, signed_in(request), **corrections)
        elif "read_again" not in request.POST:
            stages.confirm_import(pk, signed_in(request))
    return redirect(upload)


def discard(request: HttpRequest, pk: int) -> HttpResponse:
    upload = fetch(request, Import, pk, Role.CURATOR)
    if request.method != "POST":
        after = "Documents that it has stored stay. For the rest, you would upload the files again."
        return ask_first(
            request, f"Discard “{upload}”?", after, "Discard", upload.get_absolute_url()
        )
    stages.discard_import(upload)
    messages.success(request, f"Discarded “{upload}”.")
    return redirect("import_new", upload.collection_id)


@require_POST
def add_all_conflicts(request: HttpRequest, pk: int) -> HttpResponse:
    upload = fetch(request, Import, pk, Role.CURATOR)
    stages.add_all_conflicts(pk, signed_in(request))
    return redirect(upload)


@require_POST
def settle_conflict(request: HttpRequest, pk: int) -> HttpResponse:
    note = fetch(request, ImportNote, pk, Role.CURATOR)
    if "same" in request.POST:
        intake.update_stored(note.of_id, pk)
    else:
        intake.add_separately(note.of_id, [pk])
    return redirect(note.of)


def add_files(request: HttpRequest, pk: int) -> HttpResponse:
    document = fetch(request, Document, pk, Role.CURATOR)
    form = posted(UploadForm, request)
    if form.is_valid():
        added, refusals = attachments.add_files(
            pk, as_sources(form.cleaned_data["uploads"], request)
        )
        messages.success(request, f"Added {counted(added, 'new text')} to the end of the document.")
        if not refusals:
            return redirect(document)
        for refusal in refusals:
            form.add_error(None, str(refusal))
    context = {
        "form": form,
        "heading": f"Add files to “{document}”",
        "lead": "Their text, such as a syllabus or lecture notes, goes after the document's own.",
        "action": "Add their text",
    }
    return render(request, "components/form_page.html", context)
