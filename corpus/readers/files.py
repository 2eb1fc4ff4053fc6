"""The way in for every file, folder and ZIP archive, whether it comes by the browser, the API or a
command.
"""

import hashlib
import re
import shutil
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.answers import Answers, beside, is_answer_file
from corpus.readers.choices import Choices
from corpus.readers.columns import Row, map_columns
from corpus.readers.formats import READABLE, ZIP, Format, by_signature, format_of, may_be_misnamed
from corpus.readers.isolation import in_one_process
from corpus.readers.record import Record, Refusal
from corpus.readers.rows import NoText, is_derived_id, to_record
from corpus.readers.source import Source, explain
from corpus.readers.survey import Survey
from corpus.readers.tables import table_name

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


TEXT_FIELDS = frozenset({"title", "abstract", "body"})
ABOUT_THE_FOLDER = re.compile(r"readme|licen[cs]e", re.IGNORECASE)
COPY_MARKS = re.compile(
    r"(?:[ _.-]*\(\d+\)|[ _.-]+(?:copy(?: \d+)?|v\d+|final|new|updated|revised|corrected|fixed))+$"
)

Items = Iterator[Record | Refusal]


def read_files(
    files: Iterable[Source | Path | str],
    choices: Choices | None = None,
    survey: Survey | None = None,
    needs_text: bool = True,
) -> Items:
    """The records of files, folders and archives, in order. Bad input is yielded, not raised.

    Without `needs_text` an id is enough, as in a file that holds only gold.
    """
    choices, survey = choices or Choices(), survey or Survey()
    with ExitStack() as cleanup, in_one_process():
        sources = []
        for found in unbundle(files, choices, survey, cleanup):
            if isinstance(found, Refusal):
                yield found
            else:
                sources.append(found)
        texts, answers = _part_texts_from_answers(sources)
        reader = _Reader(choices, survey, answers, _ids(texts), needs_text)
        for done, source in enumerate(texts):
            survey.files_read, survey.files = done, len(texts)
            yield from reader.read(source)
        yield from answers.unused()


def _part_texts_from_answers(sources: list[Source]) -> tuple[list[Source], Answers]:
    # Krapivin's .abstr files repeat the start of its .txt files.
    repeats = {f"{source.name[:-4]}.abstr" for source in sources if source.name.endswith(".txt")}
    texts = [text for text in sources if not is_answer_file(text) and text.name not in repeats]
    nearby = [answer for text in texts if not text.bundled for answer in beside(text)]
    return texts, Answers(filter(is_answer_file, sources), nearby)


def _ids(sources: list[Source]) -> dict[str, str]:
    """A file that is one document is known by its name, and by its folder if the name recurs."""
    stems = Counter(source.stem for source in sources)
    return {
        source.name: source.stem
        if stems[source.stem] == 1
        else "/".join(source.plain_name.parts[-2:])
        for source in sources
    }


@dataclass
class _Reader:
    choices: Choices
    survey: Survey
    answers: Answers
    ids: dict[str, str]
    needs_text: bool

    def read(self, source: Source) -> Items:
        try:
            if source.bundled and self.answers and ABOUT_THE_FOLDER.fullmatch(source.stem):
                yield Refusal(source.name, 0, "passed over: it describes the benchmark", aside=True)
            elif file_format := format_of(source):
                yield from self._records(source, file_format)
            else:
                cause = f"{source.suffix} files cannot be read; these can: {READABLE}"
                yield Refusal(source.name, 0, cause, aside=source.bundled)
        except Exception as error:  # Whatever one file does to its reader, the others go on.
            yield Refusal(source.name, 0, explain(error))

    def _records(self, source: Source, file_format: Format) -> Items:
        empty = True
        unmapped_sheets = set()
        needed = TEXT_FIELDS if self.needs_text else TEXT_FIELDS | {"id"}
        for row in file_format.read(source):
            empty = False
            if isinstance(row, Refusal):
                yield row
                continue
            self.survey.note_row(row, self.choices)
            name = table_name(source, row.sheet)
            if not file_format.fixed_columns or needed & map_columns(row, self.choices).keys():
                yield self._record(row, source, name)
            elif row.sheet not in unmapped_sheets:
                unmapped_sheets.add(row.sheet)
                yield Refusal(name, 0, _no_text_column(row), aside=bool(row.sheet))
        if empty:
            raise InputError("there are no documents in it")

    def _record(self, row: Row, source: Source, name: str) -> Record | Refusal:
        try:
            if not row.line:
                row.cells = {"id": self.ids[source.name][-limits.ID_CHARACTERS :]} | row.cells
                row.cells |= self.answers.cells_for(source)
            record = to_record(row, name, self.choices, self.needs_text)
            if not row.line:
                record.origin, record.home = f"a {source.suffix} file", _folder(source)
            elif is_derived_id(record.id):
                record.origin = self._origin(row, source)
                if not (record.abstract or record.body) and (record.authors or record.year):
                    record.home = self._left_out(row)
            elif record.id.isdecimal() and len(record.id) < 9 and int(record.id) <= row.line:
                record.home = self._origin(row, source)
            self.survey.note_names(source.name, row, self.choices)
            return record
        except Exception as error:
            stub = isinstance(error, NoText) and row.line > 0
            return Refusal(name, row.line, explain(error), aside=stub)

    def _origin(self, row: Row, source: Source) -> str:
        """Two databases may both write `export.csv`, but they head the title differently."""
        name = COPY_MARKS.sub("", self.ids[source.name].lower()[-limits.ID_CHARACTERS :])
        return f"{name}, {map_columns(row, self.choices).get('title', [''])[0][:40]}"

    def _left_out(self, row: Row) -> str:
        """Two volumes, or two journals' editorials, differ only in columns that are not stored."""
        used = {column for each in map_columns(row, self.choices).values() for column in each}
        cells = [value for column, value in row.cells.items() if column not in used]
        return hashlib.blake2b(ascii(cells).encode(), digest_size=4).hexdigest()


def _folder(source: Source) -> str:
    """A browser does not tell, and a ZIP's name is no folder."""
    path = Path(source.name)
    name = (path.absolute() if source.content == path else path).parent.name
    return "" if name.lower().endswith(".zip") else name


def _no_text_column(row: Row) -> str:
    columns = ", ".join(repr(column[:40]) for column in list(row.cells)[:12])
    return f"no column is known as a title, abstract or text; say which of these is: {columns}"
