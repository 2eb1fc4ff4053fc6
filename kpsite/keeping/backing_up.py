"""A backup is a ZIP file: a manifest, each table as JSON Lines, and the stored files."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from corpus.errors import InputError
from corpus.files import stored_names
from kpsite.keeping.schema import applied_migrations, known, models_after
from kpsite.keeping.tables import dump_rows

MANIFEST = "kpsite-backup.json"
FILES = "files/"
# Who is signed in, and which workers live, is true only of the site that is running now.
LEFT_OUT = ("sessions.session", "corpus.worker")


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
