"""Named arrays as bytes, in numpy's npz format: how vectors and fitted models are stored."""

import io

import numpy as np
from numpy.typing import NDArray


def pack(**arrays: NDArray) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def unpack(data: bytes) -> dict[str, NDArray]:
    with np.load(io.BytesIO(data)) as arrays:
        return dict(arrays)
