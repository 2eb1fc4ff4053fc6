"""Any iterable, a few items at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def in_batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """As `itertools.batched`, which Python 3.11 lacks."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def by_size(items: Iterable[T], size_of: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """For rows of which one may hold megabytes. A batch ends once it has reached the limit."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        if (size := size + size_of(item)) >= limit:
            yield batch
            batch, size = [], 0
    yield batch
