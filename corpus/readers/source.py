"""A file to read, wherever it came from: a path, an upload or a member of an archive."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, cast

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.choices import WESTERN, Choices
from corpus.readers.survey import Survey
from corpus.readers.values import decoded

WESTERN_ACCENTS = 0.3
"""With a greater share of bytes that are not ASCII, a text is in some other script."""


@dataclass(frozen=True)
class Source:
    name: str
    """What people call the file. It is shown and gives the format, but is never opened."""
    content: Path | bytes
    bundled: bool = False
    """Whether it was found in a folder or an archive, and not picked by itself."""
    choices: Choices = field(default_factory=Choices, compare=False, repr=False)
    survey: Survey = field(default_factory=Survey, compare=False, repr=False)

    def __post_init__(self) -> None:
        # A name on disk may hold bytes that are no text, which no database would store.
        object.__setattr__(self, "name", self.name.encode(errors="replace").decode())

    @classmethod
    def of(cls, file: "Source | Path | str") -> "Source":
        if isinstance(file, Source):
            return file
        path = Path("/dev/stdin" if file == "-" else file)
        if path.is_fifo() or path.is_char_device() or path.is_socket():
            with path.open("rb") as pipe:  # Readers look at the start twice, which a pipe forbids.
                return cls(str(file), _read_whole(pipe))
        return cls(str(file), path)

    def named(self, name: str, content: Path, bundled: bool = True) -> "Source":
        """A file that came with this one, and is read by the same choices."""
        return replace(self, name=name, content=content, bundled=bundled)

    @property
    def plain_name(self) -> PurePosixPath:
        return PurePosixPath(self.name.removesuffix(".gz"))

    @property
    def suffix(self) -> str:
        return self.plain_name.suffix.lower()

    @property
    def stem(self) -> str:
        """The id of a file that is one document: `C-1` for `test/C-1.txt.final`."""
        return PurePosixPath(self.plain_name.name.removesuffix(".final")).stem

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked if the file is gzipped."""
        if self.size > limits.FILE_BYTES:
            raise InputError(limits.too_large(limits.FILE_BYTES))
        with self._open_packed() as file:
            packed = file.read(2) == b"\x1f\x8b"
            file.seek(0)
            try:
                with gzip.open(file) if packed else file as unpacked:
                    yield cast(IO[bytes], unpacked)
            except (EOFError, zlib.error, gzip.BadGzipFile, UnicodeDecodeError) as error:
                raise InputError(explain(error)) from error

    def _open_packed(self) -> IO[bytes]:
        if isinstance(self.content, Path):
            return self.content.open("rb")
        return io.BytesIO(self.content)

    def head(self, size: int = 4096) -> bytes:
        with self.open() as file:
            return file.read(size)

    def read(self) -> bytes:
        with self.open() as file:
            return _read_whole(file)

    def opening(self) -> str:
        """The ASCII at the start, by which a format is known in any encoding, UTF-16 included."""
        return self.head().decode("ascii", "ignore").replace("\0", "")

    def text(self, most: int = 0) -> str:
        return decoded("".join(self.lines(most=most or limits.WHOLE_FILE_BYTES)))

    def lines(self, most: int = 0) -> Iterator[str]:
        """Each line, ending in LF. Bad bytes come as lone surrogates, to fail only their record."""
        most = most or limits.UNPACKED_BYTES
        read = 0
        encoding = self._encoding(most)
        with self.open() as raw, io.TextIOWrapper(raw, encoding, "surrogateescape") as file:
            while line := file.readline(limits.LINE_CHARACTERS):
                read += len(line)
                if len(line) == limits.LINE_CHARACTERS:
                    raise InputError(f"a line is over the limit of {len(line):,} characters")
                if read > most:
                    raise InputError(f"the text is longer than the limit of {most:,} characters")
                yield line.removeprefix("\ufeff")

    def _encoding(self, most: int) -> str:
        """Unicode shows itself. Nothing in any other file says what it is, so people choose."""
        if (marked := json.detect_encoding(self.head(4))) != "utf-8":
            return marked
        valid, invalid, length = self._as_utf8(most)
        # The bytes of ISO 2022 are all ASCII.
        if valid > invalid or not (invalid or self.choices.encoding.startswith("iso2022")):
            return "utf-8"
        encoding = self.choices.encoding or WESTERN
        self.survey.note_encoding(self.name, encoding, assumed=not self.choices.encoding)
        if invalid > WESTERN_ACCENTS * length and not self.choices.encoding:
            raise InputError(
                "it is neither Unicode nor Western text; save it as UTF-8, or choose its encoding "
                "(in the preview, or with --encoding)"
            )
        return encoding

    def _as_utf8(self, most: int) -> tuple[int, int, int]:
        """How many characters beyond ASCII it has, how many bytes that are none, and its length."""
        valid = invalid = length = 0
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        # What lies before any damage is still read, and the damage is reported when it is reached.
        with suppress(InputError), self.open() as file:
            while length <= most and (block := file.read(io.DEFAULT_BUFFER_SIZE)):
                length += len(text := decoder.decode(block))
                if not block.isascii():
                    bad = len(text) - len(text.encode(errors="ignore").decode())
                    valid += len(text) - len(text.encode("ascii", "ignore")) - bad
                    invalid += bad
        return valid, invalid + len(decoder.decode(b"", final=True)), length


def _read_whole(file: IO[bytes]) -> bytes:
    content = io.BytesIO()
    while block := file.read(limits.MEGABYTE):
        content.write(block)
        if content.tell() > limits.WHOLE_FILE_BYTES:
            raise InputError(limits.too_large(limits.WHOLE_FILE_BYTES))
    return content.getvalue()


def explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, EOFError | zlib.error | gzip.BadGzipFile):
        return "the packed file is damaged or cut short, so the rest of it could not be read"
    if isinstance(error, UnicodeDecodeError):
        return f"its {error.encoding.upper()} text is damaged or cut short, so the rest is unread"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    detail = " ".join(str(error).split())[:200]
    return f"it is damaged or not laid out as its format asks ({type(error).__name__}: {detail})"
