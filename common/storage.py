"""The files that rows keep in Django's storage."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import FileField, Model
from django.db.models.fields.files import FieldFile


@contextmanager
def local_copy(file: FieldFile) -> Iterator[Path]:
    """The storage need not be on this machine, and some readers want a path."""
    with TemporaryDirectory() as folder:
        path = Path(folder, Path(str(file)).name)
        with file.open("rb") as stored, path.open("wb") as copy:
            shutil.copyfileobj(stored, copy)
        yield path


def stored_names(models: Iterable[type[Model]]) -> set[str]:
    """Of the files that these models' rows refer to."""
    return {
        name
        for model in models
        for field in model._meta.concrete_fields
        if isinstance(field, FileField)
        for name in model._base_manager.values_list(field.name, flat=True)
        if name
    }


@contextmanager
def dropping_files() -> Iterator[None]:
    """The files of the rows that are deleted inside go too, once that is committed."""
    before = stored_names(apps.get_models())
    yield
    for name in before - stored_names(apps.get_models()):
        transaction.on_commit(partial(default_storage.delete, name), robust=True)
