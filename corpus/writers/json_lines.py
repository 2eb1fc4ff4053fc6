import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

# Many readers would end a line at these, and `json` leaves them as they are.
_LINE_BREAKS = {mark: f"\\u{ord(mark):04x}" for mark in "\x85\u2028\u2029"}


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
