"""A ZIP file that is sent while it is written, and safe names for the files in it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from zipfile import ZIP_DEFLATED, ZipFile

ZippedFile = tuple[str, Iterable[str | bytes]]
"""A name and the pieces of its content. Text is stored as UTF-8."""

# Beside separators: a leading dot hides a file, and Windows keeps some names for devices.
NOT_IN_FILE_NAMES = r"(?i)[^\w.-]|^[.-]|\.$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))"
LONGEST_NAME_BYTES = 200


class _Pipe:
    """`zipfile` writes straight through to a file that cannot seek."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: bytes) -> int:
        self.pieces.append(data)
        return len(data)

    def flush(self) -> None:
        pass

    def drain(self) -> Iterator[bytes]:
        data, self.pieces = b"".join(self.pieces), []
        if data:
            yield data


def zipped(files: Iterable[ZippedFile]) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED) as archive:  # type: ignore[call-overload]
        for name, pieces in files:
            with archive.open(name, "w", force_zip64=True) as file:
                for piece in pieces:
                    file.write(piece.encode() if isinstance(piece, str) else piece)
                    yield from pipe.drain()
    yield from pipe.drain()


def distinct_namer(barred: str = NOT_IN_FILE_NAMES) -> Callable[[str], str]:
    """Makes safe names from any texts. No two are the same, even to a system that ignores case."""
    uses: Counter[str] = Counter()

    def name_for(text: str) -> str:
        short = text.encode()[:LONGEST_NAME_BYTES].decode(errors="ignore")
        name = re.sub(barred, "_", short) or "_"
        while uses[folded := name.casefold()]:
            uses[folded] += 1
            name = f"{name}-{uses[folded]}"
        uses[folded] = 1
        return name

    return name_for
