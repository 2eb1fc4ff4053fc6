"""JSON from outside, as far as both databases can store it."""

import re
from typing import Any

from pydantic_core import from_json

from corpus.errors import InputError

_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


def read_json(data: bytes) -> Any:
    """Unlike `json.loads`, it refuses NaN, half a surrogate pair and very deep nesting."""
    if b"\\u0000" in data and _ESCAPED_NUL.search(data):
        raise InputError("The JSON holds a NUL character.")
    try:
        return from_json(data, allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"This is not valid JSON: {error}.") from None
