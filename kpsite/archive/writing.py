"""A collection as a ZIP: a JSON Lines file a table, and a member for each model or stored file."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import PurePath
from typing import Any

from django.db.models import SET_NULL, BinaryField, Field, FileField, Model
from django.db.models.fields.files import FieldFile

from corpus.models import Collection, User
from corpus.writers.json_lines import json_line
from corpus.writers.zips import Member, zipped
from kpsite.archive.numbering import Numbering
from kpsite.archive.table import Table
from kpsite.archive.tables import COLLECTION, FORMAT, TABLES, VERSION
from kpsite.exports.batches import ids_of, streamed

MANIFEST, ACCOUNTS = "manifest.json", "accounts.json"


class Orphan(Exception):
    """The row belongs to one that is left out, or that was made after its table was written."""


def blob_name(table: Table, number: int, field: Field) -> str:
    return f"blobs/{table.name}/{number}/{field.name}"


def blob_fields(table: Table) -> list[Field]:
    apart = (field for name, field in table.fields.items() if name not in table.inline)
    return [field for field in apart if isinstance(field, BinaryField | FileField)]


def archive_of(collection: Collection) -> Iterator[bytes]:
    """People may go on working meanwhile: whatever is written refers only to what was written."""
    return zipped(_members(collection), huge=True)


def _members(collection: Collection) -> Iterator[Member]:
    ids = Numbering()
    yield MANIFEST, [json.dumps({"format": FORMAT, "version": VERSION})]
    for table in (COLLECTION, *TABLES):
        yield from _table_members(table, collection, ids)
    names = dict(User.objects.filter(pk__in=ids.known[User]).values_list("pk", "username"))
    yield ACCOUNTS, [json.dumps([names.get(pk, "deleted") for pk in ids.known[User]])]


def _table_members(table: Table, collection: Collection, ids: Numbering) -> Iterator[Member]:
    ids.count_on(table.model, own := ids_of(table.rows_in(collection)))
    if not blob_fields(table):
        rows = streamed(table.rows, own)
        yield table.file_name, (_line(table, row, ids) for row in rows)
        return
    # One at a time, since a model can be large, and read once, since a row may go meanwhile.
    lines = []
    for row in streamed(table.rows, own, 1):
        if line := _line(table, row, ids):
            lines.append(line)
            yield from _blobs(table, row, ids)
    yield table.file_name, lines


def _line(table: Table, row: Model, ids: Numbering) -> str:
    try:
        values = {name: _value(table, field, row, ids) for name, field in table.fields.items()}
    except Orphan:
        del ids.known[table.model][row.pk]
        return ""
    return json_line({"id": ids.find(table.model, row.pk)} | values)


def _value(table: Table, field: Field, row: Model, ids: Numbering) -> Any:
    if (value := getattr(row, field.attname)) is None:
        return None
    if field.is_relation:
        return _reference(field, value, ids)
    if isinstance(field, FileField):
        return PurePath(value.name).suffix if _is_stored(value) else None
    if isinstance(field, BinaryField):
        return codec.to_json(value) if (codec := table.inline.get(field.name)) else ""
    if translate := table.mentions.get(field.name):
        return translate(ids, value, row)
    return value.isoformat() if isinstance(value, datetime) else value


def _reference(key: Any, pk: int, ids: Numbering) -> int | None:
    if key.related_model is User:
        ids.count_on(User, [pk])
    if not (number := ids.find(key.related_model, pk)) and key.remote_field.on_delete != SET_NULL:
        raise Orphan
    return number


def _is_stored(file: FieldFile) -> bool:
    return bool(file) and file.storage.exists(str(file))


def _blobs(table: Table, row: Model, ids: Numbering) -> Iterator[Member]:
    for field in blob_fields(table):
        value = getattr(row, field.name)
        name = blob_name(table, ids.known[table.model][row.pk], field)
        if isinstance(field, BinaryField) and value is not None:
            translate = table.mentions.get(field.name)
            yield name, [translate(ids, value, row) if translate else bytes(value)]
        elif isinstance(field, FileField) and _is_stored(value):
            with value.open("rb"):
                yield name, value.chunks()
