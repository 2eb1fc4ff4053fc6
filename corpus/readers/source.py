"""A file to read, wherever it came from: a path, an upload or a member of an archive."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, cast

from corpus.errors import InputError
from corpus.readers import limits
from corpus.readers.failures import explain
from corpus.readers.values import decoded

WESTERN_ACCENTS = 0.3
"""With a greater share of non-ASCII bytes, a one-byte text is in some other script."""


@dataclass(frozen=True)
class Source:
    name: str
    """What people call the file. It is shown and gives the format, but is never opened."""
    content: Path | bytes
    bundled: bool = False
    """Whether it was found in a folder or an archive, and not picked by itself."""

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

    def lines(self, encoding: str = "", most: int = 0) -> Iterator[str]:
        """Each line, ending in LF. Bad bytes come as lone surrogates, to fail only their record."""
        most = most or limits.UNPACKED_BYTES
        read = 0
        encoding = encoding or self._encoding(min(most, limits.WHOLE_FILE_BYTES))
        with self.open() as raw, io.TextIOWrapper(raw, encoding, "surrogateescape") as file:
            while line := file.readline(limits.LINE_CHARACTERS):
                read += len(line)
                if len(line) == limits.LINE_CHARACTERS:
                    raise InputError(f"a line is over the limit of {len(line):,} characters")
                if read > most:
                    raise InputError(f"the text is longer than the limit of {most:,} characters")
                yield (line if encoding.startswith("utf") else _mended(line)).removeprefix("\ufeff")

    def _encoding(self, within: int) -> str:
        if not (sample := self._sample(within)):
            return "utf-8"
        # Statistical detectors take valid UTF-8 with a few stray symbols for Windows-1252.
        from ftfy import guess_bytes

        text, encoding = guess_bytes(sample)
        foreign = len(text) - len(text.encode("ascii", "ignore"))
        if not encoding.startswith("utf") and foreign > WESTERN_ACCENTS * len(text):
            raise InputError("this is not text, or its encoding is unknown; save it as UTF-8")
        return encoding.removesuffix("-variants")

    def _sample(self, within: int) -> bytes:
        """The first stretch that tells encodings apart, so that a large file is never held."""
        with self.open() as file:
            while file.tell() < within and (block := file.read(limits.MEGABYTE)):
                if not block.isascii():
                    return block + file.readline(limits.LINE_CHARACTERS).rstrip(b"\n")
        return b""


def _mended(line: str) -> str:
    """One stray byte makes UTF-8 pass for Windows-1252, which would turn "é" into "Ã©"."""
    from ftfy import fix_encoding

    return line if line.isascii() else fix_encoding(line)


def _read_whole(file: IO[bytes]) -> bytes:
    content = io.BytesIO()
    while block := file.read(limits.MEGABYTE):
        content.write(block)
        if content.tell() > limits.WHOLE_FILE_BYTES:
            raise InputError(limits.too_large(limits.WHOLE_FILE_BYTES))
    return content.getvalue()
