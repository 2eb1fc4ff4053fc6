"""What a person says about how their files are to be read."""

import codecs
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from common.errors import InputError
from corpus.readers.values import column_key

WESTERN = "cp1252"
ENCODINGS = {
    WESTERN: "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac Roman)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp874": "Thai (Windows-874)",
    "cp1258": "Vietnamese (Windows-1258)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "cp850": "Western European (DOS 850)",
    "utf-8": "Unicode (UTF-8)",
}
"""Those that pages offer. The commands and the API take any that Python knows."""
EVERY_TABLE = ""
NO_HEADER = 0
LAST_HEADER_ROW = 1000
SAME_SHEET = 0.6
"""The share of its headings that a sheet must have in common with an earlier one."""

Columns = Mapping[str, str]
"""A field for each column that is named, or "" to leave it out."""


@dataclass(frozen=True, eq=False)
class Choices:
    columns: Columns = field(default_factory=dict)
    encoding: str = ""
    """Of the files that are not Unicode."""
    header_rows: Mapping[str, int] = field(default_factory=dict)
    """The header's line in each table that is named, or in `EVERY_TABLE`."""
    remembered: Sequence[tuple[Collection[str], Columns]] = ()
    """The headings of earlier imports, oldest first, with the columns that were chosen for them."""

    @property
    def headings(self) -> list[str]:
        return [*self.columns, *(column for _, chosen in self.remembered for column in chosen)]

    def columns_for(self, headings: Collection[str]) -> dict[str, str]:
        """By `column_key`. A sheet is known again although it has gained or lost a column."""
        keys = set(map(column_key, headings))
        chosen: dict[str, str] = {}
        for earlier, columns in self.remembered:
            shared = keys.intersection(map(column_key, earlier))
            if len(shared) >= SAME_SHEET * min(len(keys), len(earlier)):
                chosen |= {column_key(column): name for column, name in columns.items()}
        return chosen | {column_key(column): name for column, name in self.columns.items()}


def encoding_named(name: str) -> str:
    """Python's own name for it: `cp1250` for `Windows-1250`."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{name!r} is no encoding; try one of {', '.join(ENCODINGS)}") from None
    return codecs.lookup(name).name.removesuffix("-sig")
