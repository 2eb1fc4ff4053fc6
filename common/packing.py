"""Arrays and a JSON header as one string of bytes. Unlike npz, reading it copies nothing."""

import json
import math
from collections.abc import Iterable
from typing import Any

import numpy as np

ALIGNMENT = 8


def pack(header: Any, arrays: Iterable[np.ndarray]) -> bytes:
    arrays = list(arrays)
    shapes = [(array.dtype.str, array.shape) for array in arrays]
    text = json.dumps([header, shapes], separators=(",", ":")).encode()
    parts = [len(text).to_bytes(ALIGNMENT, "little"), text, *(array.tobytes() for array in arrays)]
    return b"".join(part.ljust(aligned(len(part))) for part in parts)


def unpack(data: bytes | memoryview) -> tuple[Any, list[np.ndarray]]:
    """The arrays are read-only views of `data`."""
    offset = ALIGNMENT + int.from_bytes(data[:ALIGNMENT], "little")
    header, shapes = json.loads(bytes(data[ALIGNMENT:offset]))
    arrays = []
    for dtype, shape in shapes:
        offset = aligned(offset)
        arrays.append(np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape))
        offset += arrays[-1].nbytes
    return header, arrays


def aligned(size: int) -> int:
    return size + -size % ALIGNMENT
