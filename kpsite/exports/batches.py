"""Reading a large table for a download."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db.models import Model, QuerySet

from corpus.batches import in_batches

M = TypeVar("M", bound=Model)
ROWS_A_QUERY = 100


def ids_of(rows: QuerySet, order: str = "pk") -> list[int]:
    return list(rows.order_by(order).values_list("pk", flat=True))


def streamed(rows: QuerySet[M], ids: Sequence[int], size: int = ROWS_A_QUERY) -> Iterator[M]:
    """No cursor stays open while a slow reader downloads, which would pin the database's log."""
    for some in in_batches(ids, size):
        found = rows.in_bulk(some)
        yield from (found[pk] for pk in some if pk in found)
