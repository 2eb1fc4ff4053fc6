"""Uploaded files wait in the database, in slices, until a worker reads them."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from django.contrib import messages
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.http import HttpRequest

from common.errors import InputError
from corpus.models import Import
from corpus.readers import limits
from corpus.readers.source import Source
from corpus.readers.survey import Survey

PART_BYTES = 4 * limits.MEGABYTE
ARCHIVE_SUFFIX = ".kpsite"


def is_archive(name: str) -> bool:
    """Of a whole collection. It is restored as one, and not read for documents."""
    return name.lower().endswith((ARCHIVE_SUFFIX, f"{ARCHIVE_SUFFIX}.zip"))


def check_sizes(files: Sequence[UploadedFile]) -> None:
    if sum(file.size or 0 for file in files) > limits.FILE_BYTES:
        raise InputError(limits.too_large(limits.FILE_BYTES, "The upload") + ".")


def keep_files(upload: Import, files: Sequence[UploadedFile]) -> None:
    """A slice at a time, so that other people's writes never wait long."""
    for number, file in enumerate(files):
        read = partial(file.read, PART_BYTES)
        for content in [b""] if not file.size else iter(read, b""):
            upload.parts.create(file_number=number, file_name=file.name or "", content=content)


def as_sources(files: Sequence[UploadedFile], request: HttpRequest | None = None) -> list[Source]:
    """For reading within the request. With no preview, its next page says what was assumed."""
    check_sizes(files)
    say = partial(messages.warning, request) if request else None
    survey = Survey(say, remedy="save it as UTF-8 (in Excel, as “CSV UTF-8”) and upload it again")
    return [Source(file.name or "", _content(file), survey=survey) for file in files]


def _content(file: UploadedFile) -> Path | bytes:
    if isinstance(file, TemporaryUploadedFile):
        return Path(file.temporary_file_path())
    return file.read()


@contextmanager
def kept_files(upload: Import) -> Iterator[list[Source]]:
    with tempfile.TemporaryDirectory(prefix="kpsite-") as folder:
        sources = {}
        for part_id in upload.parts.order_by("pk").values_list("pk", flat=True):
            part = upload.parts.get(pk=part_id)
            path = Path(folder, str(part.file_number))
            with path.open("ab") as file:
                file.write(part.content)
            sources[part.file_number] = Source(part.file_name, path)
        yield list(sources.values())
