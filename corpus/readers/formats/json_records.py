"""JSON Lines, and JSON that holds a list of records: our own, KP20k's, CSL's and OpenAlex's."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from corpus.readers.columns import Row
from corpus.readers.formats import Rows, csl, openalex
from corpus.readers.record import Refusal
from corpus.readers.source import Source

ENVELOPES = ("results", "items", "documents", "records", "data", "papers", "courses")
BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
DECODER = json.JSONDecoder(strict=False)

Values = Iterator[tuple[int, Any]]
"""Each value with its first line. The value is the error if it could not be parsed."""


def read(source: Source) -> Rows:
    lines = source.lines(json.detect_encoding(source.head(4)))
    start = list(islice(lines, 20))
    by_line = _is_json_lines(start)
    for line, value in (_by_line if by_line else _by_value)(chain(start, lines)):
        if isinstance(value, Exception):
            yield Refusal(source.name, line, _explain(value, stops=not by_line))
            continue
        for item in _unwrap(value):
            if isinstance(item, dict):
                yield _row(line, item)
            else:
                yield Refusal(source.name, line, "a record must be a JSON object, {...}")


def _is_json_lines(start: list[str]) -> bool:
    lines = [line for line in start if not line.isspace()]
    return any(line.lstrip()[0] == "{" and line.rstrip()[-1] == "}" for line in lines) and not any(
        line.strip() in ("[", "{") for line in lines[:1]
    )


def _by_line(lines: Iterable[str]) -> Values:
    for number, line in enumerate(lines, 1):
        if not line.isspace() and line:
            try:
                yield number, DECODER.decode(line.rstrip(", \t\n"))
            except (ValueError, RecursionError) as error:
                yield number, error


def _by_value(lines: Iterable[str]) -> Values:
    text = "".join(lines)
    line, counted, end = 1, 0, 0
    while (start := BETWEEN_RECORDS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield getattr(error, "lineno", line), error
            return
        yield line, value


def _explain(error: Exception, stops: bool) -> str:
    detail = "too deeply nested, or a number is too long"
    if isinstance(error, json.JSONDecodeError):
        detail = f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
    return f"not valid JSON ({detail}){'; nothing after it could be read' if stops else ''}"


def _unwrap(value: Any) -> list:
    if isinstance(value, dict) and "title" not in value:
        for name in ENVELOPES:
            if isinstance(inner := value.get(name), list) and all(type(i) is dict for i in inner):
                return inner
    return value if isinstance(value, list) and value else [value]


def _row(line: int, item: dict[str, Any]) -> Row:
    for dialect in (openalex, csl):
        if dialect.recognises(item):
            return dialect.row(line, item)
    return Row(line, item)
