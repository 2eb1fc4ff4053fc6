"""What files turn out to hold besides records, and what was assumed: for people to correct."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from corpus.readers.choices import ENCODINGS, Choices
from corpus.readers.columns import Row, map_columns

MOST_COLUMNS = 16_384
"""As many as a spreadsheet can have. Only JSON whose records differ in their keys has more."""
MOST_TABLES = 50
MOST_NAMES = 12
EXAMPLE_LENGTH = 120
SAMPLED = ("title", "abstract", "body")
ACCENTED = re.compile(r"\S{0,30}[^\x00-\x7f]\S{0,30}")


@dataclass(frozen=True)
class Sketch:
    """The top of a table."""

    header: int
    rows: list[tuple[int, str]]
    """Each row's line, and the start of its text."""


@dataclass
class Survey:
    say: Callable[[str], object] | None = None
    """Is told each notice as it arises."""
    remedy: str = "give --encoding"
    notices: list[str] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    """The field that each column fills, or "" if it is left out."""
    examples: dict[str, str] = field(default_factory=dict)
    """Only columns that hold something have one."""
    tables: dict[str, Sketch] = field(default_factory=dict)
    encodings: dict[str, str] = field(default_factory=dict)
    """The one in which each file that is not Unicode was read."""
    names: dict[str, None] = field(default_factory=dict)
    """Names and words from those files, by which a person sees whether that was right."""
    remembers: bool = False
    files: int = 0
    files_read: int = 0

    def notice(self, text: str) -> None:
        self.notices.append(text)
        if self.say:
            self.say(text)

    def note_encoding(self, file: str, encoding: str, assumed: bool) -> None:
        if assumed and not self.encodings and self.say:
            self.say(
                f"{file} is not Unicode, so {ENCODINGS[encoding]} is assumed for it and any like "
                f"it; if accents come out wrong, {self.remedy}"
            )
        self.encodings[file] = encoding

    def note_table(self, name: str, header: int, rows: Sequence[tuple[int, list[str]]]) -> None:
        if above := sum(line < header for line, _ in rows):
            passed = "1 row above it is" if above == 1 else f"{above} rows above it are"
            self.notice(f"{name}: line {header} is read as the header, so {passed} passed over")
        if len(self.tables) < MOST_TABLES:
            shown = [(line, _shown(" | ".join(c[:30] for c in row[:20]))) for line, row in rows]
            self.tables[name] = Sketch(header, shown)

    def note_row(self, row: Row, choices: Choices) -> None:
        if not row.line or len(self.examples) >= MOST_COLUMNS:
            return
        unseen = row.cells.keys() - self.examples.keys()
        if unseen := {c for c in unseen if row.cells[c] and row.cells[c] != "[]"}:
            mapping = map_columns(row, choices)
            if not self.remembers and mapping != map_columns(row, replace(choices, remembered=())):
                self.remembers = True
                self.notice("The columns are read as somebody chose for an earlier file like this")
            filled = {column: name for name, columns in mapping.items() for column in columns}
            for column, value in row.cells.items():
                if column in unseen and column.isprintable():
                    self.fields[column] = filled.get(column, "")
                    listed = "; ".join(map(str, value)) if isinstance(value, list) else value
                    self.examples[column] = _shown(str(listed))

    def note_names(self, file: str, row: Row, choices: Choices) -> None:
        """From the cells, since cleaning would take the "³" of a misread "Paweł" for a footnote."""
        if file in self.encodings and len(self.names) < MOST_NAMES:
            mapping = map_columns(row, choices)
            authors = (row.cells[column] for column in mapping.get("authors", ())[:1])
            listed = (each if isinstance(each, list) else str(each).split(";") for each in authors)
            names = [str(name).strip()[:80] for each in listed for name in each]
            texts = (str(row.cells[c])[:2000] for f in SAMPLED for c in mapping.get(f, ()))
            found = [n for n in names if not n.isascii()] or ACCENTED.findall(" ".join(texts))[:2]
            self.names |= dict.fromkeys(map(_shown, found[: MOST_NAMES - len(self.names)]))

    @property
    def left_out(self) -> list[str]:
        return [column for column, name in self.fields.items() if not name]


def _shown(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text[:EXAMPLE_LENGTH])
