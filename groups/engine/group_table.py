"""The `group,member` table."""

from pathlib import Path
from typing import NamedTuple

from corpus.errors import InputError
from corpus.readers.source import Source
from corpus.readers.tables import read_columns

COLUMNS = {
    "group": ["groups", "group name", "programme", "program", "department", "team"],
    "member": ["members", "member id", "id", "author", "person", "document", "course", "name"],
}


class Membership(NamedTuple):
    group: str
    member: str
    line: int


def read_group_table(file: Source | Path | str) -> list[Membership]:
    source = Source.of(file)
    lines: dict[tuple[str, str], int] = {}
    for line, cells in read_columns(source, COLUMNS, required=COLUMNS):
        for column in COLUMNS:
            if not cells[column]:
                raise InputError(f"{source.name}: line {line} names no {column}")
        lines.setdefault((cells["group"], cells["member"]), line)
    if not lines:
        raise InputError(f"{source.name}: the table has no rows")
    return [Membership(*names, line) for names, line in lines.items()]
