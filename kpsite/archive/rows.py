"""From an archive's line to an unsaved row, which can refer only to rows of the same archive."""

from datetime import datetime
from typing import Any
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import BinaryField, Field, FileField, JSONField, Model
from django.utils.timezone import is_aware

from corpus.errors import InputError
from kpsite.archive.numbering import Numbering
from kpsite.archive.reading import Archive
from kpsite.archive.table import Table
from kpsite.archive.writing import blob_name

TYPES: dict[str, type | tuple[type, ...]] = {
    "CharField": str,
    "TextField": str,
    "DateTimeField": str,
    "BooleanField": bool,
    "FloatField": (int, float),
}
# Readers go by these endings. No other part of a stored file's name comes from the archive.
SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".zip")


def row_from(table: Table, values: dict[str, Any], ids: Numbering, archive: Archive) -> Model:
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


def _checked(table: Table, field: Field, value: Any, ids: Numbering) -> Any:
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
