"""The files inside folders and ZIP archives."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpus.readers.record import Refusal
from corpus.readers.source import Source

CLUTTER = re.compile(r"\..+|__MACOSX|~\$.*|Thumbs\.db|desktop\.ini")
"""What operating systems and editors leave beside people's files."""


def unbundle(files: Iterable[Source | Path | str]) -> Iterator[Source | Refusal]:
    for file in files:
        yield Source.of(file)
