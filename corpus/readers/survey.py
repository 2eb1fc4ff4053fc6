"""What files turn out to hold besides records: their columns, for people to check and correct."""

from dataclasses import dataclass, field

from corpus.readers.columns import Choices, Row, map_columns

MOST_COLUMNS = 200
EXAMPLE_LENGTH = 120


@dataclass
class Survey:
    fields: dict[str, str] = field(default_factory=dict)
    """The field that each column fills, or "" if it is left out."""
    examples: dict[str, str] = field(default_factory=dict)
    """Only columns that hold something have one."""
    files: int = 0
    files_read: int = 0

    def note(self, row: Row, choices: Choices) -> None:
        if not row.line or len(self.examples) >= MOST_COLUMNS:
            return
        for column, value in row.cells.items():
            if column not in self.examples and value and value != "[]" and column.isprintable():
                mapping = map_columns(row, choices)
                self.fields[column] = next((f for f in mapping if column in mapping[f]), "")
                shown = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
                self.examples[column] = "".join(
                    c if c.isprintable() else " " for c in shown[:EXAMPLE_LENGTH]
                )

    @property
    def left_out(self) -> list[str]:
        return [column for column, name in self.fields.items() if not name]
