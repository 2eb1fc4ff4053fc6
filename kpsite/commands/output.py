"""How the file commands print: a table for people, JSON Lines or CSV for programs."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any

from common.spreadsheets import csv_lines

Result = dict[str, Any]
Row = Sequence[object]
ROWS_THAT_SET_WIDTHS = 200
WIDEST_PADDING = 60


def add_format_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["table", "jsonl", "csv"], default="table")


def say(message: object) -> None:
    print(f"kpsite: {printable(message)}", file=sys.stderr)


def printable(cell: object) -> str:
    """One line, without the control characters by which a document could steer the terminal."""
    text = f"{cell:.4f}" if isinstance(cell, float) else "" if cell is None else str(cell)
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def print_table(rows: Iterable[Row]) -> None:
    lines = ([printable(cell) for cell in row] for row in rows)
    first = list(islice(lines, ROWS_THAT_SET_WIDTHS))
    widths = [min(WIDEST_PADDING, max(map(len, column))) for column in zip(*first, strict=True)]
    for line in chain(first, lines):
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def print_results(
    results: Iterable[Result],
    form: str,
    header: Sequence[str],
    rows_of: Callable[[Result], Iterable[Row]],
) -> None:
    """Stream results. JSON Lines gets each whole; tables and CSV get `rows_of` each."""
    if form == "jsonl":
        for result in results:
            print(json.dumps(result, ensure_ascii=False))
        return
    rows = chain([header], chain.from_iterable(map(rows_of, results)))
    if form == "csv":
        sys.stdout.writelines(csv_lines(rows))
    else:
        print_table(rows)
