"""Filling an empty collection from an archive, in transactions that keep nobody waiting."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pydantic
from django.apps import apps
from django.db import DataError, IntegrityError, transaction
from django.db.models import DateTimeField, FileField, Model

from annotation.older_gold import complete_older_gold
from corpus.documents import announce
from corpus.errors import InputError
from corpus.models import Collection, Document, User
from corpus.people.refresh import refresh as refresh_people
from extraction.methods import DEFAULT_METHOD
from extraction.models import Run
from extraction.runs.refresh import catch_up_with
from extraction.runs.starting import make_default
from extraction.search import index_documents
from groups.models import Kind
from kpsite.archive.accounts import accounts_for
from kpsite.archive.numbering import Numbering
from kpsite.archive.reading import Archive
from kpsite.archive.rows import referred_to, row_from
from kpsite.archive.table import Table
from kpsite.archive.tables import COLLECTION, TABLES
from kpsite.archive.writing import ACCOUNTS, blob_fields
from kpsite.json_input import read_json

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
        _finish(collection, described, list(ids.known[Document].values()))
    except BaseException:
        empty(collection)
        raise


def empty(collection: Collection) -> None:
    for table in reversed(TABLES):
        rows = table.rows_in(collection)
        for field in blob_fields(table):
            if isinstance(field, FileField):
                for name in rows.exclude(**{field.name: ""}).values_list(field.name, flat=True):
                    field.storage.delete(name)
        rows.only("pk").delete()


def _restore_table(table: Table, archive: Archive, ids: Numbering, progress: Progress) -> None:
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


def _store(table: Table, batch: dict[int, Model], ids: Numbering) -> None:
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


def _check_kinds(table: Table, collection: Collection) -> None:
    """A person's id that was taken for a document's would lead into another collection."""
    if not table.kind_at:
        return
    members = table.rows_in(collection).values_list(table.kind_at, "document", "person")
    if any(document if kind == Kind.PERSON else person for kind, document, person in members):
        raise InputError(f"The archive is damaged: {table.file_name} mixes up its members.")


@transaction.atomic
def _finish(collection: Collection, described: Collection, document_ids: list[int]) -> None:
    """Sets going the jobs that rebuild what an archive leaves out."""
    kept = {name: getattr(described, name) for name in COLLECTION.fields.keys() - {"name"}}
    Collection.objects.filter(pk=collection.pk).update(**kept)
    collection.refresh_from_db()
    catch_up_with(collection)
    shipped = collection.runs.filter(is_automatic=True, method=DEFAULT_METHOD)
    if run := Run.objects.default_of(collection) or shipped.first():
        make_default(run)
    announce(collection, document_ids[:ROWS_A_WRITE])
    refresh_people(collection)
