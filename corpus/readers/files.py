"""The way in for every file, whether it comes by the browser, the API or a command."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from corpus.errors import InputError
from corpus.readers import limits
from corpus.readers.bundles import unbundle
from corpus.readers.columns import Choices, Row, map_columns
from corpus.readers.failures import explain
from corpus.readers.formats import format_of
from corpus.readers.record import Record, Refusal
from corpus.readers.rows import to_record
from corpus.readers.source import Source
from corpus.readers.survey import Survey

TEXT_FIELDS = frozenset({"title", "abstract", "body"})


def read_files(
    files: Iterable[Source | Path | str],
    choices: Choices | None = None,
    survey: Survey | None = None,
) -> Iterator[Record | Refusal]:
    """The records of files, folders and archives, in order. Bad input is yielded, not raised."""
    for source in unbundle(files):
        if isinstance(source, Refusal):
            yield source
            continue
        try:
            yield from _read_file(source, choices or {}, survey)
        except Exception as error:  # Whatever one file does to its reader, the others go on.
            yield Refusal(source.name, 0, explain(error))


def _read_file(
    source: Source, choices: Choices, survey: Survey | None
) -> Iterator[Record | Refusal]:
    file_format = format_of(source)
    empty = True
    unmapped_sheets = set()
    for row in file_format.read(source):
        empty = False
        if isinstance(row, Refusal):
            yield row
            continue
        if survey is not None:
            survey.note(row, choices)
        name = f"{source.name}, sheet {row.sheet}" if row.sheet else source.name
        if not file_format.fixed_columns or TEXT_FIELDS & map_columns(row, choices).keys():
            yield _record(row, source, name, choices)
        elif row.sheet not in unmapped_sheets:
            unmapped_sheets.add(row.sheet)
            yield Refusal(name, 0, _no_text_column(row))
    if empty:
        raise InputError("there are no documents in it")


def _record(row: Row, source: Source, name: str, choices: Choices) -> Record | Refusal:
    if not row.line:
        row.cells.setdefault("id", source.stem[: limits.ID_CHARACTERS])
    try:
        return to_record(row, name, choices)
    except (InputError, RecursionError) as error:
        return Refusal(name, row.line, explain(error))


def _no_text_column(row: Row) -> str:
    columns = ", ".join(column[:40] for column in list(row.cells)[:12])
    return f"no column is known as a title, abstract or text; say which of these is: {columns}"
