"""The files inside folders and ZIP archives."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from corpus.errors import InputError
from corpus.readers import limits
from corpus.readers.choices import Choices
from corpus.readers.failures import explain
from corpus.readers.formats import ZIP, by_signature, may_be_misnamed
from corpus.readers.record import Refusal
from corpus.readers.source import Source
from corpus.readers.survey import Survey

CLUTTER = re.compile(r"(?:^|/)(?:\.[^./][^/]*|__MACOSX|~\$[^/]*|Thumbs\.db|desktop\.ini)(?:/|$)")
"""What operating systems and editors leave beside people's files."""

Found = Iterator[Source | Refusal]


def unbundle(
    files: Iterable[Source | Path | str], choices: Choices, survey: Survey, cleanup: ExitStack
) -> Found:
    """Every single file. Those unpacked from archives last until `cleanup` closes."""
    for file in files:
        try:
            for source in _in_folder(replace(Source.of(file), choices=choices, survey=survey)):
                if _is_archive(source):
                    yield from Unpacker(cleanup).unpack(source)
                else:
                    yield source
        except (InputError, OSError) as error:
            yield Refusal(file.name if isinstance(file, Source) else str(file), 0, explain(error))


def _is_archive(source: Source) -> bool:
    """Word files and workbooks are ZIPs too, and any of the three may have another's name."""
    if source.suffix != ".zip" and not may_be_misnamed(source):
        return False
    with suppress(InputError, OSError):  # Whoever reads it says what is wrong.
        if known := by_signature(source):
            return known is ZIP
    return source.suffix == ".zip"


def _in_folder(source: Source) -> list[Source]:
    folder = source.content
    if not (isinstance(folder, Path) and folder.is_dir()):
        return [source]
    sources = [
        source.named(str(path), path)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not CLUTTER.search(path.relative_to(folder).as_posix())
    ]
    if not sources:
        raise InputError("the folder is empty")
    return sources


class Unpacker:
    """One archive and those inside it, which share its limits.

    Members are written under numbers: their own paths only ever name them in messages.
    """

    def __init__(self, cleanup: ExitStack) -> None:
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="kpsite-")))
        self.files = self.bytes = self.written = 0

    def unpack(self, source: Source, depth: int = 1) -> Found:
        try:
            with source.open() as file, zipfile.ZipFile(file) as archive:
                for member in self._members(archive, depth):
                    yield from self._extract(archive, member, source, depth)
        except zipfile.BadZipFile:
            yield Refusal(source.name, 0, "the ZIP is damaged or cut short")
        except Exception as error:
            yield Refusal(source.name, 0, explain(error))

    def _members(self, archive: zipfile.ZipFile, depth: int) -> list[zipfile.ZipInfo]:
        members = [m for m in archive.infolist() if not (m.is_dir() or CLUTTER.search(m.filename))]
        self.files += len(members)
        # zipfile never gives more of a member than the size that the archive declares.
        self.bytes += sum(member.file_size for member in members)
        if not members:
            raise InputError("the ZIP is empty")
        if depth > limits.ARCHIVE_DEPTH:
            raise InputError(f"archives are nested deeper than the limit of {limits.ARCHIVE_DEPTH}")
        if self.files > limits.ARCHIVE_FILES:
            raise InputError(f"the ZIP holds more files than the limit of {limits.ARCHIVE_FILES:,}")
        if self.bytes > limits.UNPACKED_BYTES:
            raise InputError(limits.too_large(limits.UNPACKED_BYTES, "unpacked, the ZIP"))
        return sorted(members, key=lambda member: member.filename)

    def _extract(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, parent: Source, depth: int
    ) -> Found:
        self.written += 1
        path = self.folder / str(self.written)
        source = parent.named(f"{parent.name}/{_name(member)}", path)
        try:
            if member.flag_bits & 1:
                raise InputError("it is locked with a password; make a ZIP without one")
            with archive.open(member) as packed, path.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        except Exception as error:
            yield Refusal(source.name, 0, explain(error))
            return
        yield from self.unpack(source, depth + 1) if _is_archive(source) else [source]


def _name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and `zipfile` then takes them for DOS text."""
    name = member.filename.replace("\\", "/")
    if name.isascii():
        return name
    from ftfy import fix_encoding

    return fix_encoding(name)
