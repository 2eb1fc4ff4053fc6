"""A collection as a ZIP: a JSON Lines file a table, and a file for each model or stored file.

Anyone may have written the archive that is opened. So its files are only read by names that we
choose, and a row can refer only to rows of the same archive.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path, PurePath
from typing import IO, Any
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import SET_NULL, BinaryField, Field, FileField, JSONField, Model
from django.db.models.fields.files import FieldFile
from django.utils.timezone import is_aware

from common.downloads import ids_of, streamed
from common.errors import InputError
from common.json_text import json_line, read_json
from common.zips import ZippedFile, zipped
from corpus.models import Collection, User
from corpus.readers import limits
from kpsite.archive.checks import LARGEST_MODEL
from kpsite.archive.ids import Numbering
from kpsite.archive.tables import COLLECTION, FORMAT, TABLES, VERSION, ArchivedTable

MANIFEST, ACCOUNTS = "manifest.json", "accounts.json"

NOT_AN_ARCHIVE = (
    "This is not a kpsite archive. Its manager makes one on a collection's Export page."
)
# A collection's results take several times the room of its texts.
UNPACKED_BYTES = 4 * limits.UNPACKED_BYTES
# `zipfile` raises RuntimeError for a file that is locked.
UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)

TYPES: dict[str, type | tuple[type, ...]] = {
    "CharField": str,
    "TextField": str,
    "DateTimeField": str,
    "BooleanField": bool,
    "FloatField": (int, float),
}
# Readers go by these endings. No other part of a stored file's name comes from the archive.
SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".zip")


class Orphan(Exception):
    """The row belongs to one that is left out, or that was made after its table was written."""


def blob_name(table: ArchivedTable, number: int, field: Field) -> str:
    return f"blobs/{table.name}/{number}/{field.name}"


def blob_fields(table: ArchivedTable) -> list[Field]:
    apart = (field for name, field in table.fields.items() if name not in table.inline)
    return [field for field in apart if isinstance(field, BinaryField | FileField)]


def archive_of(collection: Collection) -> Iterator[bytes]:
    """People may go on working meanwhile: whatever is written refers only to what was written."""
    return zipped(_files(collection))


def _files(collection: Collection) -> Iterator[ZippedFile]:
    ids = Numbering()
    yield MANIFEST, [json.dumps({"format": FORMAT, "version": VERSION})]
    for table in (COLLECTION, *TABLES):
        yield from _table_files(table, collection, ids)
    names = dict(User.objects.filter(pk__in=ids.known[User]).values_list("pk", "username"))
    yield ACCOUNTS, [json.dumps([names.get(pk, "deleted") for pk in ids.known[User]])]


def _table_files(
    table: ArchivedTable, collection: Collection, ids: Numbering
) -> Iterator[ZippedFile]:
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


def _line(table: ArchivedTable, row: Model, ids: Numbering) -> str:
    try:
        values = {name: _value(table, field, row, ids) for name, field in table.fields.items()}
    except Orphan:
        del ids.known[table.model][row.pk]
        return ""
    return json_line({"id": ids.find(table.model, row.pk)} | values)


def _value(table: ArchivedTable, field: Field, row: Model, ids: Numbering) -> Any:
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


def _blobs(table: ArchivedTable, row: Model, ids: Numbering) -> Iterator[ZippedFile]:
    for field in blob_fields(table):
        value = getattr(row, field.name)
        name = blob_name(table, ids.known[table.model][row.pk], field)
        if isinstance(field, BinaryField) and value is not None:
            translate = table.mentions.get(field.name)
            yield name, [translate(ids, value, row) if translate else bytes(value)]
        elif isinstance(field, FileField) and _is_stored(value):
            with value.open("rb"):
                yield name, value.chunks()


class Archive:
    def __init__(self, file: ZipFile) -> None:
        self.file = file
        self.sizes = {entry.filename: entry.file_size for entry in file.infolist()}
        # Only these two are unpacked a piece at a time.
        methods = {entry.compress_type for entry in file.infolist()}
        if MANIFEST not in self.sizes or methods - {ZIP_STORED, ZIP_DEFLATED}:
            raise InputError(NOT_AN_ARCHIVE)
        if any(entry.header_offset < 0 for entry in file.infolist()):
            raise BadZipFile
        if sum(self.sizes.values()) > UNPACKED_BYTES:
            raise InputError(limits.too_large(UNPACKED_BYTES, "Unpacked, the archive") + ".")
        self._check_version(self.json(MANIFEST))

    def _check_version(self, manifest: Any) -> None:
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            raise InputError(NOT_AN_ARCHIVE)
        tables = {name for name in self.sizes if name.endswith(".jsonl")}
        known = {table.file_name for table in (COLLECTION, *TABLES)}
        if manifest.get("version") != VERSION or tables - known:
            raise InputError("Another version of kpsite wrote this archive. Upgrade to restore it.")

    def open(self, name: str) -> IO[bytes]:
        if name not in self.sizes:
            raise InputError(f"The archive lacks {name}.")
        return self.file.open(name)

    def read(self, name: str, limit: int = LARGEST_MODEL) -> bytes:
        with self.open(name) as entry:
            if self.sizes[name] > limit:
                raise InputError(limits.too_large(limit, name) + ".")
            return entry.read(self.sizes[name])

    def json(self, name: str) -> Any:
        return read_json(self.read(name, limits.MEGABYTE))

    def lines(self, table: ArchivedTable) -> Iterator[bytes]:
        """A line past the limit comes in pieces, which are then refused as JSON."""
        if table.is_added and table.file_name not in self.sizes:
            return
        with self.open(table.file_name) as entry:
            yield from iter(lambda: entry.readline(limits.LINE_CHARACTERS), b"")

    @property
    def table_bytes(self) -> int:
        return sum(self.sizes.get(table.file_name, 0) for table in TABLES)


@contextmanager
def opened(source: Path | IO[bytes]) -> Iterator[Archive]:
    try:
        with ZipFile(source) as file:
            yield Archive(file)
    except UNREADABLE as error:
        raise InputError("This is not a kpsite archive, or it is damaged or cut short.") from error


def row_from(
    table: ArchivedTable, values: dict[str, Any], ids: Numbering, archive: Archive
) -> Model:
    if differing := (values.keys() ^ {"id", *table.fields}) - {*table.added}:
        raise InputError(f"the field {min(differing)[:50]} is missing or unknown")
    row = table.model()
    for name, field in table.fields.items():
        if name not in values:
            continue
        if (value := values[name]) is None:
            if not field.null and not isinstance(field, FileField):
                raise InputError(f"{name} is empty")
        elif codec := table.inline.get(name):
            setattr(row, name, codec.from_json(table.validators[name].validate_python(value)))
        elif isinstance(field, BinaryField | FileField):
            setattr(row, name, _blob(archive, blob_name(table, values["id"], field), field, value))
        elif field.related_model is not table.model:
            setattr(row, field.attname, _checked(table, field, value, ids))
    for name, translate in table.mentions.items():
        if (value := getattr(row, name)) is not None:
            setattr(row, name, translate(ids, value, row))
    if table.check:
        table.check(row)
    return row


def _blob(archive: Archive, name: str, field: Field, suffix: object) -> bytes | File:
    if isinstance(field, BinaryField):
        return archive.read(name)
    file = File(archive.open(name), f"{uuid4().hex}{suffix if suffix in SUFFIXES else ''}")
    file.size = archive.sizes[name]
    return file


def referred_to(key: Any, number: Any, ids: Numbering) -> int:
    if not (pk := ids.find(key.related_model, number)):
        raise InputError(f"{key.name} refers to something that is not in the archive")
    return pk


def _checked(table: ArchivedTable, field: Field, value: Any, ids: Numbering) -> Any:
    if field.is_relation:
        return referred_to(field, value, ids)
    if isinstance(field, JSONField):
        table.validators[field.name].validate_python(value, strict=True)
        return value
    if not isinstance(value, TYPES.get(field.get_internal_type(), int)):
        raise InputError(f"{field.name} is of the wrong type")
    try:
        value = field.clean(value, None) if value != "" or field.choices else field.to_python(value)
    except ValidationError as error:
        raise InputError(f"{field.name}: {error.messages[0][:200]}") from None
    if isinstance(value, datetime) and not is_aware(value):
        raise InputError(f"{field.name} has no time zone")
    return value
