"""A ZIP file that is sent while it is written."""

from collections.abc import Iterable, Iterator
from zipfile import ZIP_DEFLATED, ZipFile

Member = tuple[str, Iterable[str | bytes]]
"""A name and the pieces of its content. Text is stored as UTF-8."""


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


def zipped(members: Iterable[Member], huge: bool = False) -> Iterator[bytes]:
    """`huge` allows members of over 2 GB, in a form that some spreadsheet programs refuse."""
    pipe = _Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED) as archive:  # type: ignore[call-overload]
        for name, pieces in members:
            with archive.open(name, "w", force_zip64=huge) as member:
                for piece in pieces:
                    member.write(piece.encode() if isinstance(piece, str) else piece)
                    yield from pipe.drain()
    yield from pipe.drain()
