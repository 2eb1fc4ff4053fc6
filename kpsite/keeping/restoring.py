"""Bringing a backup back, in one transaction: either all of it arrives, or nothing changes."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model

from corpus.errors import InputError
from corpus.files import stored_names
from corpus.models import Collection, User, Worker
from kpsite.keeping import schema
from kpsite.keeping.backing_up import FILES, MANIFEST, entry_of
from kpsite.keeping.tables import load_rows


def has_table(model: type[Model]) -> bool:
    return model._meta.db_table in connection.introspection.table_names()


def check_target(replace: bool) -> None:
    if has_table(Worker) and Worker.objects.alive().exists():
        raise InputError("a worker is running on this database: stop the site, then restore")
    holds_data = any(has_table(model) and model.objects.exists() for model in (User, Collection))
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
