"""Small numpy routines that several stages need."""

import io

import numpy as np
from numpy.typing import NDArray


def pack(**arrays: NDArray) -> bytes:
    """Named arrays in the npz format: how vectors and fitted models are stored."""
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def unpack(data: bytes) -> dict[str, NDArray]:
    with np.load(io.BytesIO(data)) as arrays:
        return dict(arrays)


def range_sums(values: NDArray, starts: NDArray, stops: NDArray) -> NDArray:
    """The sum of `values[start:stop]` for each range."""
    before = np.concatenate(([0], np.cumsum(values, dtype=np.float64)))
    return before[stops] - before[starts]
