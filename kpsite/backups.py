"""A backup is a ZIP file: a manifest, each table as JSON Lines, and the stored files.

Either kind of database can read it. It comes back in one transaction: either all of it arrives,
or nothing changes.
"""

import json
import os
import shutil
import zlib
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, BinaryIO
from uuid import UUID
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import FileField, Model
from django.utils import timezone

from common.batches import by_size
from common.errors import InputError
from common.storage import stored_names
from corpus.models import Collection, User, Worker
from kpsite import schema
from kpsite.schema import applied_migrations, known, models_after

# A row may hold megabytes.
ROWS_A_READ = 20
BYTES_A_WRITE = 2**20

MANIFEST = "kpsite-backup.json"
FILES = "files/"
# Who is signed in, and which workers live, is true only of the site that is running now.
LEFT_OUT = ("sessions.session", "corpus.worker")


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


def entry_of(model: type[Model]) -> str:
    return f"tables/{model._meta.label_lower}.jsonl"


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees the same moment, and no writer has to wait."""
    if connection.vendor == "sqlite":
        # Django's own transactions take the write lock here.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


def write_backup(file: BinaryIO) -> list[str]:
    """Returns the names of files that rows refer to, but the storage lacks."""
    with snapshot(), ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        if not (migrations := known(applied_migrations(), "This database")):
            raise InputError("there is nothing to back up: check KPSITE_HOME and DATABASE_URL")
        models = [m for m in models_after(migrations) if m._meta.label_lower not in LEFT_OUT]
        manifest = {
            "kpsite": version("kpsite"),
            "made_at": timezone.now().isoformat(),
            "migrations": migrations,
            "tables": [entry_of(model) for model in models],
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        # Files are outside the snapshot, so they go first, before anybody can delete them.
        missing = [name for name in sorted(stored_names(models)) if not add_file(archive, name)]
        for model in models:
            with archive.open(entry_of(model), "w", force_zip64=True) as entry:
                entry.writelines(dump_rows(model))
    return missing


def add_file(archive: ZipFile, name: str) -> bool:
    try:
        stored = default_storage.open(name)
    except FileNotFoundError:
        return False
    with stored, archive.open(FILES + name, "w", force_zip64=True) as entry:
        shutil.copyfileobj(stored, entry)
    return True


def save_backup(path: Path) -> list[str]:
    """The file appears only when it is whole, and only its owner can read it."""
    with TemporaryDirectory(dir=path.parent, prefix=".kpsite-backup-") as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            missing = write_backup(file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return missing


def has_table(model: type[Model]) -> bool:
    return model._meta.db_table in connection.introspection.table_names()


def check_target(replace: bool) -> None:
    if has_table(Worker) and Worker.objects.alive().exists():
        raise InputError("a worker is running on this database: stop the site, then restore")
    holds_data = any(
        has_table(model) and model._base_manager.exists() for model in (User, Collection)
    )
    if holds_data and not replace:
        raise InputError("this site already holds data; --replace deletes it and restores instead")


def restore_backup(file: str | Path | IO[bytes], replace: bool = False) -> None:
    try:
        with ZipFile(file) as archive:
            restore_from(archive, replace)
    except InputError:
        raise  # It is a ValueError too, but names its own cause.
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error) as error:
        raise InputError(f"the file is damaged, or is no backup of kpsite ({error})") from error


def restore_from(archive: ZipFile, replace: bool) -> None:
    manifest = json.loads(archive.read(MANIFEST))
    migrations = schema.known(map(tuple, manifest["migrations"]), "This backup")
    check_target(replace)
    present = schema.known(schema.applied_migrations(), "This database")
    replaced = stored_names(schema.models_after(present)) if present else set()
    models = [m for m in schema.models_after(migrations) if entry_of(m) in manifest["tables"]]
    # SQLite changes its schema inside a transaction only with its foreign keys off.
    with (
        restored_files(archive) as file_names,
        connection.constraint_checks_disabled(),
        transaction.atomic(),
    ):
        schema.drop_tables()
        schema.migrate_to(migrations)
        load_tables(archive, models, file_names)
        schema.migrate_to()
    for name in replaced - set(file_names.values()):
        default_storage.delete(name)


@contextmanager
def restored_files(archive: ZipFile) -> Iterator[Mapping[str, str]]:
    """Each file's name in the storage, which gives it another if its old one is taken."""
    names = {}
    try:
        for entry in archive.namelist():
            if entry.startswith(FILES):
                with archive.open(entry) as content:
                    name = entry.removeprefix(FILES)
                    names[name] = default_storage.save(name, File(content))
        yield names
    except BaseException:
        for name in names.values():
            default_storage.delete(name)
        raise


def load_tables(archive: ZipFile, models: list[type[Model]], file_names: Mapping[str, str]) -> None:
    if connection.vendor == "postgresql":
        # Migrations leave some foreign keys checked at once, and tables come in any order.
        connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
    for model in models:
        with archive.open(entry_of(model)) as lines:
            load_rows(model, iter(lines), file_names)
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
