"""The file formats. Each is a module here with `read(source)`, and one line in `FORMATS`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module

from corpus.errors import InputError
from corpus.readers.columns import Row
from corpus.readers.record import Refusal
from corpus.readers.source import Source

Rows = Iterator[Row | Refusal]


@dataclass(frozen=True)
class Format:
    label: str
    module: str
    suffixes: str
    opening: str = ""
    """A pattern by which the start of a file is known when its name does not tell."""
    fixed_columns: bool = False
    """Whether all records have the same columns, so that a missing one is reported once."""

    def read(self, source: Source) -> Rows:
        return import_module(f"{__name__}.{self.module}").read(source)


FORMATS = (
    Format("JSON", "json_records", ".jsonl .ndjson .json", r'\A\s*(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    Format("Table", "table", ".csv .tsv .tab .xlsx .xlsm .xlsb .xls .ods", fixed_columns=True),
    Format("Text", "text", ".text"),
)
UNTELLING_SUFFIXES = ("", ".txt", ".final", ".dat")


def format_of(source: Source) -> Format:
    for known in FORMATS:
        if source.suffix in known.suffixes.split():
            return known
    # Without its zero bytes, the ASCII in UTF-16 reads as it does in any other encoding.
    start = source.head().decode("ascii", "ignore").replace("\0", "").replace("\r", "\n")
    for known in FORMATS:
        if known.opening and re.search(known.opening, start, re.MULTILINE):
            return known
    if source.suffix in UNTELLING_SUFFIXES or source.suffix[1:].isdigit():
        return FORMATS[-1]
    labels = ", ".join(known.label for known in FORMATS)
    raise InputError(f"{source.suffix} files cannot be read; these can: {labels}")
