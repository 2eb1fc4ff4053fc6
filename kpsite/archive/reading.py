"""Opening an archive, which anyone may have written. Members are only read by names we choose."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from corpus.errors import InputError
from corpus.readers import limits
from kpsite.archive.checks import LARGEST_MODEL
from kpsite.archive.table import Table
from kpsite.archive.tables import COLLECTION, FORMAT, TABLES, VERSION
from kpsite.archive.writing import MANIFEST
from kpsite.json_input import read_json

NOT_AN_ARCHIVE = (
    "This is not a kpsite archive. Its manager makes one on a collection's Export page."
)
# A collection's results take several times the room of its texts.
UNPACKED_BYTES = 4 * limits.UNPACKED_BYTES
# `zipfile` raises RuntimeError for a member that is locked.
UNREADABLE = (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)


class Archive:
    def __init__(self, file: ZipFile) -> None:
        self.file = file
        self.sizes = {member.filename: member.file_size for member in file.infolist()}
        # Only these two are unpacked a piece at a time.
        methods = {member.compress_type for member in file.infolist()}
        if MANIFEST not in self.sizes or methods - {ZIP_STORED, ZIP_DEFLATED}:
            raise InputError(NOT_AN_ARCHIVE)
        if any(member.header_offset < 0 for member in file.infolist()):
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
        with self.open(name) as member:
            if self.sizes[name] > limit:
                raise InputError(limits.too_large(limit, name) + ".")
            return member.read(self.sizes[name])

    def json(self, name: str) -> Any:
        return read_json(self.read(name, limits.MEGABYTE))

    def lines(self, table: Table) -> Iterator[bytes]:
        """A line past the limit comes in pieces, which are then refused as JSON."""
        if table.is_added and table.file_name not in self.sizes:
            return
        with self.open(table.file_name) as member:
            yield from iter(lambda: member.readline(limits.LINE_CHARACTERS), b"")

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
