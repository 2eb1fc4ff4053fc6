"""An upload's way in: read by a worker, previewed, corrected if need be, and stored in batches."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import PurePath
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet

from common.errors import InputError
from corpus.imports import intake
from corpus.imports.copies import catch_up
from corpus.imports.intake import (
    Item,
    from_json,
    locked_import,
    record_batches,
    store_batch,
    to_json,
)
from corpus.imports.matches import Rehearsal
from corpus.imports.preview import Preview, keep_survey
from corpus.imports.uploads import check_sizes, is_archive, keep_files, kept_files
from corpus.jobs.control import cancel_job, start_job
from corpus.jobs.steps import Step, StepFunction, report_progress, step
from corpus.models import Collection, Import, Job, User
from corpus.pipeline import IMPORT_JOB
from corpus.readers.choices import Choices, Columns, encoding_named
from corpus.readers.columns import FIELDS
from corpus.readers.files import read_files
from corpus.readers.survey import Survey

Stage = Import.Stage
REMEMBERED_IMPORTS = 50


def begin_import(
    collection: Collection, files: Sequence[UploadedFile], user: User | None
) -> Import:
    check_sizes(files)
    if any(is_archive(file.name or "") for file in files):
        raise InputError(
            "That is a whole collection. Choose “Restore an archive” on the home page."
        )
    names = [file.name or "" for file in files]
    upload = collection.imports.create(
        name=import_name(names), encoding=remembered_encoding(collection, names), created_by=user
    )
    keep_files(upload, files)
    with transaction.atomic():
        _start(upload, Stage.READING, "Read", read_upload, user)
    return upload


def import_name(files: Sequence[str]) -> str:
    return files[0][:170] + (f" and {len(files) - 1:,} more" if files[1:] else "")


def remembered_columns(collection: Collection) -> list[tuple[list[str], Columns]]:
    """The headings of each import whose columns somebody corrected and went ahead with."""
    corrected = _confirmed(collection).exclude(choices={}).only("collection", "choices", "columns")
    return [
        ([column["name"] for column in earlier.columns], earlier.choices)
        for earlier in reversed(corrected[:REMEMBERED_IMPORTS])
    ]


def remembered_encoding(collection: Collection, files: Sequence[str]) -> str:
    """The one that was last chosen for a file with any of these names."""
    names = {PurePath(file).name for file in files}
    chosen = _confirmed(collection).exclude(encoding="").values_list("encoding", "findings")
    for encoding, findings in chosen[:REMEMBERED_IMPORTS]:
        read = (PurePath(file) for file in findings.get("not_unicode", ()))
        if any(names.intersection(file.parts) for file in read):
            return encoding
    return ""


def _confirmed(collection: Collection) -> QuerySet[Import]:
    return collection.imports.filter(stage__in=[Stage.STORING, Stage.DONE])


@transaction.atomic
def read_again(
    import_id: int,
    user: User | None,
    columns: Columns,
    encoding: str = "",
    header_rows: Mapping[str, int] | None = None,
) -> None:
    """With these corrections, on top of the earlier ones."""
    if unknown := set(columns.values()) - {"", *FIELDS}:
        raise InputError(f"There is no field called {min(unknown)}.")
    upload = _awaiting_check(import_id)
    upload.choices |= columns
    upload.encoding = encoding_named(encoding) if encoding else upload.encoding
    upload.header_rows |= header_rows or {}
    _start(upload, Stage.READING, "Read", read_upload, user)


@transaction.atomic
def confirm_import(import_id: int, user: User | None) -> None:
    upload = _awaiting_check(import_id)
    upload.preview = {}
    _start(upload, Stage.STORING, "Import", plan_storing, user, key=IMPORT_JOB)


@transaction.atomic
def discard_import(upload: Import) -> None:
    """Documents that it has stored stay."""
    if upload.job_id:
        cancel_job(upload.job_id)
    upload.delete()


@transaction.atomic
def add_all_conflicts(import_id: int, user: User | None) -> None:
    report = Import.objects.select_for_update().get(pk=import_id)
    if report.stage == Stage.DONE:
        _start(report, Stage.STORING, "Add the rest of", plan_conflicts, user, key=IMPORT_JOB)


def _awaiting_check(import_id: int) -> Import:
    upload = Import.objects.select_for_update().get(pk=import_id)
    if upload.stage != Stage.PREVIEW:
        raise InputError("This import is not waiting at its preview; open it again to see why.")
    return upload


def _start(
    upload: Import, stage: Stage, verb: str, step: StepFunction, user: User | None, key: str = ""
) -> None:
    title, link = f"{verb} {upload.name}", upload.get_absolute_url()
    params = {"import": upload.pk}
    upload.job = start_job(upload.collection, title, step, params, key=key, link=link, user=user)
    upload.stage = stage
    upload.save()


def _import_of(job: Job) -> Import:
    if not (upload := Import.objects.filter(pk=job.params["import"]).first()):
        raise InputError("This import has been discarded.")
    return upload


@step("imports.read")
def read_upload(job: Job, _: list[Any]) -> None:
    upload = _import_of(job)
    if upload.stage != Stage.READING:
        return
    catch_up(upload.collection)
    remembered = remembered_columns(upload.collection)
    choices = Choices(upload.choices, upload.encoding, upload.header_rows, remembered)
    survey, position = Survey(), 0
    with kept_files(upload) as sources, closing(Rehearsal(upload.collection)) as rehearsal:
        preview = Preview(rehearsal)
        read = _with_progress(read_files(sources, choices, survey), survey, job)
        for position, batch in enumerate(record_batches(read), 1):
            preview.add(batch)
            items = [to_json(item) for item in batch]
            upload.staged.update_or_create(position=position, defaults={"items": items})
    upload.staged.filter(position__gt=position).delete()
    keep_survey(upload, survey)
    Import.objects.filter(pk=upload.pk, job=job, stage=Stage.READING).update(
        stage=Stage.PREVIEW,
        preview=preview.as_json(),
        columns=upload.columns,
        findings=upload.findings,
    )


def _with_progress(items: Iterator[Item], survey: Survey, job: Job) -> Iterator[Item]:
    """Reporting is also how a cancelled job gets to know."""
    reported = time.monotonic()
    for item in items:
        if time.monotonic() - reported > 1:
            report_progress(job, survey.files_read, survey.files if survey.files > 1 else 0)
            reported = time.monotonic()
        yield item


@step("imports.plan")
def plan_storing(job: Job, _: list[Any]) -> list[Step]:
    upload = _import_of(job)
    catch_up(upload.collection)
    staged = upload.staged.order_by("position").values_list("pk", flat=True)
    return [Step(store_staged, list(staged), in_order=True), Step(finish)]


@step("imports.store")
@transaction.atomic
def store_staged(job: Job, staged_ids: list[int]) -> None:
    """A batch is deleted as it is stored, so a second run finds nothing to do."""
    upload = locked_import(_import_of(job).pk)
    for staged in upload.staged.filter(pk__in=staged_ids):
        store_batch(upload.pk, [from_json(item) for item in staged.items])
        staged.delete()


@step("imports.plan_conflicts")
def plan_conflicts(job: Job, _: list[Any]) -> list[Step]:
    held = intake.open_conflicts(_import_of(job))
    return [Step(add_conflicts, held, intake.CONFLICTS_A_BATCH, in_order=True), Step(finish)]


@step("imports.add_conflicts")
def add_conflicts(job: Job, note_ids: list[int]) -> None:
    intake.add_separately(_import_of(job).pk, note_ids)


@step("imports.finish")
def finish(job: Job, _: list[Any]) -> None:
    upload = _import_of(job)
    upload.parts.all().delete()
    Import.objects.filter(pk=upload.pk).update(stage=Stage.DONE)
