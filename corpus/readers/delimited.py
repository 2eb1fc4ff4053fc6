"""Rows of CSV and TSV text. A row with a stray quotation mark does not swallow those below."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator

from corpus.readers import limits

DELIMITERS = ",\t;|"

csv.field_size_limit(limits.LINE_CHARACTERS)


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row with its first line's number; None for the cells if its quotes never close."""
    unread = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(unread, "")):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=True
            ):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            length, loose_cells = _split_loosely(taken, delimiter)
            yield number, loose_cells
            number += length
            again.extendleft(reversed(taken[length:]))
            taken.clear()


def _split_loosely(lines: list[str], delimiter: str) -> tuple[int, list[str] | None]:
    """How many of the lines make a row that breaks the quoting rules, and its cells."""
    if delimiter == "\t":  # Databases write tabbed files with no quoting at all.
        return 1, lines[0].split("\t")
    opens_another_cell = len(lines) > 1 and lines[-1].partition('"')[0][-1:] in ("", delimiter)
    if opens_another_cell or sum(line.count('"') for line in lines) % 2:
        return 1, None
    return len(lines), next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
