from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
ROWS_A_WRITE = 500


def in_writes(rows: Sequence[T]) -> Iterator[Sequence[T]]:
    """SQLite has one writer, whom others wait for, and a limit on a statement's parameters."""
    return (rows[start : start + ROWS_A_WRITE] for start in range(0, len(rows), ROWS_A_WRITE))
