"""Any model's rows as lines of JSON that either kind of database can read."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any
from uuid import UUID

from django.db import connections
from django.db.models import FileField, Model

from corpus.batches import by_size

# A row may hold megabytes.
ROWS_A_READ = 20
BYTES_A_WRITE = 2**20


def as_text(value: object) -> str:
    """In the forms that each field's `to_python` reads back."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    if isinstance(value, date | UUID):
        return str(value)
    raise TypeError(f"a backup cannot hold a {type(value).__name__}")


def dump_rows(model: type[Model]) -> Iterator[bytes]:
    """The first line names the columns."""
    names = [field.attname for field in model._meta.concrete_fields]
    rows = model._base_manager.order_by("pk").values_list(*names)
    yield json.dumps(names).encode() + b"\n"
    for row in rows.iterator(ROWS_A_READ):
        yield json.dumps(row, default=as_text).encode() + b"\n"


def load_rows(model: type[Model], lines: Iterator[bytes], file_names: Mapping[str, str]) -> None:
    """In plain SQL, since saving a model would set its times of creation and change to now."""
    connection, quote = connections["default"], connections["default"].ops.quote_name
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in json.loads(next(lines))]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))

    def parameters(line: bytes) -> Iterator[Any]:
        for field, value in zip(fields, json.loads(line), strict=True):
            value = file_names.get(value, value) if isinstance(field, FileField) else value
            yield field.get_db_prep_save(field.to_python(value), connection)

    with connection.cursor() as cursor:
        for batch in by_size(lines, len, BYTES_A_WRITE):
            cursor.executemany(
                f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})",
                [list(parameters(line)) for line in batch],
            )
