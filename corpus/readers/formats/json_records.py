"""JSON Lines, and JSON that holds a list of records: our own, KP20k's, CSL's and OpenAlex's."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from common.errors import InputError
from corpus.readers import limits
from corpus.readers.columns import Row
from corpus.readers.formats import Rows, csl, openalex
from corpus.readers.record import Refusal
from corpus.readers.source import Source, explain

ENVELOPES = ("results", "items", "documents", "records", "data", "papers", "courses")
RECORD_START = re.compile(r"[^\s,\[\]]")
DECODER = json.JSONDecoder(strict=False)

Values = Iterator[tuple[int, Any]]
"""Each value with its first line. The value is the error if it could not be parsed."""


def read(source: Source) -> Rows:
    lines = source.lines()
    start = list(islice(lines, 10))
    by_line = _is_json_lines(start)
    for line, value in (_by_line if by_line else _by_value)(chain(start, lines)):
        if isinstance(value, Exception):
            yield Refusal(source.name, line, _syntax_error(value, stops=not by_line))
            continue
        for item in _unwrap(value):
            try:
                yield _row(line, item)
            except (InputError, TypeError, AttributeError) as error:
                yield Refusal(source.name, line, explain(error))


def _is_json_lines(lines: Iterable[str]) -> bool:
    """Its first line may be the broken one, so any early line will do as evidence."""
    start = [line.strip() for line in lines if line.strip()]
    if not start or start[0].startswith("[") or start[0].endswith(("[", "{")):
        return False
    return any(line.startswith("{") and line.endswith("}") for line in start)


def _by_line(lines: Iterable[str]) -> Values:
    for number, line in enumerate(lines, 1):
        if line and not line.isspace() and not line.startswith(("#", "//", "```")):
            try:
                yield number, DECODER.decode(line.rstrip(", \t\n"))
            except (ValueError, RecursionError) as error:
                yield number, error


def _by_value(lines: Iterable[str]) -> Values:
    whole = io.StringIO()
    for piece in lines:
        whole.write(piece)
        if whole.tell() > limits.WHOLE_FILE_BYTES:
            raise InputError(limits.too_large(limits.WHOLE_FILE_BYTES))
    text = whole.getvalue()
    line, counted, end = 1, 0, 0
    while found := RECORD_START.search(text, end):
        start = found.start()
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield getattr(error, "lineno", line), error
            return
        yield line, value


def _syntax_error(error: Exception, stops: bool) -> str:
    detail = "too deeply nested, or a number is too long"
    if isinstance(error, json.JSONDecodeError):
        detail = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
    return f"not valid JSON ({detail}){'; nothing after it could be read' if stops else ''}"


def _unwrap(value: Any) -> list:
    if isinstance(value, dict) and _is_by_column(value):
        numbers = next(iter(value.values()))
        return [{name: column.get(number) for name, column in value.items()} for number in numbers]
    if isinstance(value, dict) and "title" not in value:
        if isinstance(value.get("message"), dict):  # Crossref's answer.
            return _unwrap(value["message"])
        for name in ENVELOPES:
            if isinstance(inner := value.get(name), list) and all(type(i) is dict for i in inner):
                return inner
    return value if isinstance(value, list) and value else [value]


def _is_by_column(value: dict) -> bool:
    """As pandas writes a table: `{"title": {"0": "Tides", "1": "Soil"}}`."""
    return bool(value) and all(
        isinstance(column, dict) and column and all(map(str.isdecimal, column))
        for column in value.values()
    )


def _row(line: int, item: object) -> Row:
    if not isinstance(item, dict):
        raise InputError("a record must be a JSON object, {...}")
    for dialect in (openalex, csl):
        if dialect.recognises(item):
            return dialect.row(line, item)
    return Row(line, item)
