"""JSON Lines to send, and JSON from outside, as far as both databases can store it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic_core import from_json

from common.errors import InputError

# Many readers would end a line at these, and `json` leaves them as they are.
_LINE_BREAKS = {mark: f"\\u{ord(mark):04x}" for mark in "\x85\u2028\u2029"}

_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


def json_line(value: Mapping[str, Any]) -> str:
    line = json.dumps(value, ensure_ascii=False)
    for mark, escaped in _LINE_BREAKS.items():
        line = line.replace(mark, escaped)
    return line + "\n"


def json_rows(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Each row after the header as an object. An empty cell is null."""
    rows = iter(rows)
    names = [str(heading).replace(" ", "_") for heading in next(rows)]
    for row in rows:
        yield json_line({n: None if c == "" else c for n, c in zip(names, row, strict=True)})


def read_json(data: bytes) -> Any:
    """Unlike `json.loads`, it refuses NaN, half a surrogate pair and very deep nesting."""
    if b"\\u0000" in data and _ESCAPED_NUL.search(data):
        raise InputError("The JSON holds a NUL character.")
    try:
        return from_json(data, allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"This is not valid JSON: {error}.") from None
