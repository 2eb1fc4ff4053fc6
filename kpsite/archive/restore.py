"""Filling an empty collection from an archive, in transactions that keep nobody waiting.

A worker does so for an uploaded archive.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import pydantic
from django.apps import apps
from django.core.files.uploadedfile import UploadedFile
from django.db import DataError, IntegrityError, transaction
from django.db.models import DateTimeField, F, Model, Q

from annotation.older_gold import complete_older_gold
from common.errors import InputError
from common.json_text import read_json
from common.storage import dropping_files
from corpus.documents import ALL_OR_NOTHING
from corpus.imports.uploads import check_sizes, keep_files, kept_files
from corpus.jobs.control import start_job
from corpus.jobs.steps import report_progress, step
from corpus.models import Collection, Document, Import, Job, User
from corpus.pipeline import IMPORT_JOB, reconcile
from corpus.team import create_collection
from extraction.search import index_documents
from groups.models import Kind
from kpsite.archive.accounts import accounts_for
from kpsite.archive.ids import Numbering
from kpsite.archive.tables import COLLECTION, TABLES, ArchivedTable
from kpsite.archive.zip_file import ACCOUNTS, Archive, blob_fields, opened, referred_to, row_from

ROWS_A_WRITE = 500
BYTES_A_WRITE = 8 * 2**20

Progress = Callable[[int], None]
"""Is told how many bytes of the tables have just been stored."""


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """A value of the wrong form breaks the code that reads it in many ways."""
    try:
        yield
    except pydantic.ValidationError as error:
        raise InputError(f"The archive is damaged at {place}: {error.errors()[0]['msg']}") from None
    except InputError as error:
        raise InputError(f"The archive is damaged at {place}: {error}") from None
    except (IntegrityError, DataError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"The archive is damaged at {place}: it does not fit the rest.") from error


def described_in(archive: Archive) -> Any:
    """The archive's collection, unsaved."""
    with blaming(COLLECTION.file_name):
        values = read_json(next(archive.lines(COLLECTION), b""))
        return row_from(COLLECTION, values, Numbering(), archive)


def check_empty(collection: Collection) -> None:
    if any(table.rows_in(collection).exists() for table in TABLES):
        raise InputError(f"“{collection}” is not empty, and an archive needs a new collection.")


def restore(
    archive: Archive,
    collection: Collection,
    user: User | None = None,
    progress: Progress = lambda size: None,
) -> None:
    """The collection keeps its own name. If this fails, it is left empty again."""
    check_empty(collection)
    described, ids = described_in(archive), Numbering()
    ids.known[Collection][1] = collection.pk
    accounts = accounts_for(archive.json(ACCOUNTS), user)
    ids.known[User] = {number: account.pk for number, account in enumerate(accounts, 1)}
    try:
        for table in TABLES:
            _restore_table(table, archive, ids, progress)
            _check_kinds(table, collection)
        with blaming("its gold"):
            complete_older_gold(apps, collection.pk)
        index_documents(ids.known[Document].values())
        _finish(collection, described)
    except BaseException:
        empty(collection)
        raise


def empty(collection: Collection) -> None:
    for table in reversed(TABLES):
        with dropping_files() if blob_fields(table) else nullcontext():
            table.rows_in(collection).only("pk").delete()


def _restore_table(
    table: ArchivedTable, archive: Archive, ids: Numbering, progress: Progress
) -> None:
    own_keys = [field for field in table.fields.values() if field.related_model is table.model]
    batch: dict[int, Model] = {}
    links, size = [], 0
    for number, line in enumerate(archive.lines(table), 1):
        with blaming(f"{table.file_name}, line {number}"):
            values = read_json(line)
            row, pk = row_from(table, values, ids, archive), values["id"]
            if type(pk) is not int or pk < 1 or pk in batch or ids.find(table.model, pk):
                raise InputError("its id is not a number of its own")
        batch[pk], size = row, size + len(line)
        links += [(pk, key, values[key.name]) for key in own_keys if values.get(key.name)]
        if len(batch) >= ROWS_A_WRITE or size >= BYTES_A_WRITE or blob_fields(table):
            _store(table, batch, ids)
            progress(size)
            batch, size = {}, 0
    _store(table, batch, ids)
    progress(size)
    with blaming(table.file_name):
        for pk, key, other in links:
            row_now = table.rows.filter(pk=ids.find(table.model, pk))
            row_now.update(**{key.attname: referred_to(key, other, ids)})


def _store(table: ArchivedTable, batch: dict[int, Model], ids: Numbering) -> None:
    """Django sets these dates to the present as it inserts a row, so they are put back."""
    fields = (field for field in table.fields.values() if isinstance(field, DateTimeField))
    stamped = [field.name for field in fields if field.auto_now or field.auto_now_add]
    rows, objects = list(batch.values()), table.rows
    dates = [{name: getattr(row, name) for name in stamped} for row in rows]
    with blaming(table.file_name), transaction.atomic():
        objects.bulk_create(rows)
        if stamped:
            for row, own in zip(rows, dates, strict=True):
                vars(row).update(own)
            objects.bulk_update(rows, stamped)
    ids.known[table.model] |= {number: row.pk for number, row in batch.items()}


def _check_kinds(table: ArchivedTable, collection: Collection) -> None:
    """A person's id that was taken for a document's would lead into another collection."""
    if not table.kind_at:
        return
    members = table.rows_in(collection).values_list(table.kind_at, "document", "person")
    if any(document if kind == Kind.PERSON else person for kind, document, person in members):
        raise InputError(f"The archive is damaged: {table.file_name} mixes up its members.")


@transaction.atomic
def _finish(collection: Collection, described: Collection) -> None:
    """Sets going the jobs that rebuild what an archive leaves out."""
    kept = {name: getattr(described, name) for name in COLLECTION.fields.keys() - {"name"}}
    Collection.objects.filter(pk=collection.pk).update(**kept | {"revision": F("revision") + 1})
    collection.refresh_from_db()
    reconcile(collection, everything=True)


def start_restoring(file: UploadedFile, user: User) -> Job:
    """Makes a new collection, which only the user can see."""
    check_sizes([file])
    with opened(file) as archive:
        collection = create_collection(user, described_in(archive).name)
    file.seek(0)
    name = (file.name or "")[:200]
    upload = collection.imports.create(name=name, stage=Import.Stage.STORING, created_by=user)
    keep_files(upload, [file])
    params, link = {"import": upload.pk, ALL_OR_NOTHING: True}, collection.get_absolute_url()
    with transaction.atomic():
        upload.job = start_job(
            collection, f"Restore {name}", work, params, key=IMPORT_JOB, link=link, user=user
        )
        upload.save(update_fields=["job"])
    return upload.job


@step("archives.restore", slow=True)
def work(job: Job, _: list[Any]) -> None:
    if not (upload := Import.objects.filter(pk=job.params["import"]).first()):
        return
    # A worker that was killed had no chance to take back what it had stored. A retry by hand
    # counts afresh, and by then the collection may hold somebody's own documents.
    was_cut_off = job.batches.filter(Q(attempts__gt=1) | Q(interruptions__gt=0)).exists()
    if job.params.get("begun") and was_cut_off:
        empty(job.collection)
    check_empty(job.collection)
    with transaction.atomic():
        Job.objects.filter(pk=job.pk).update(params=job.params | {"begun": True})
        # It runs once this job has ended, since a step that is cancelled can write no more.
        params = {"revision": job.collection.revision, ALL_OR_NOTHING: True}
        undoing = start_job(
            job.collection, "Take back the restore, if it stops", undo, params, key=IMPORT_JOB
        )
    with kept_files(upload) as [source], opened(source.content) as archive:  # type: ignore[arg-type]
        restore(archive, job.collection, job.created_by, _reporter(job, archive.table_bytes))
    with transaction.atomic():
        upload.delete()
        undoing.delete()


@step("archives.undo", slow=True)
def undo(job: Job, _: list[Any]) -> None:
    """Unless the restore got to its end, or somebody has added documents of their own since."""
    if job.collection.revision == job.params["revision"]:
        empty(job.collection)


def _reporter(job: Job, total: int) -> Progress:
    """In kilobytes, since a job's counters are too small for an archive's bytes."""
    done = 0

    def report(size: int) -> None:
        nonlocal done
        done += size
        report_progress(job, done // 1024, total // 1024)

    return report
