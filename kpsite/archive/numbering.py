"""Ids in an archive count from 1 in each table, so they say nothing of any installation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from django.db.models import Model


class Numbering:
    """From one side's ids to the other's. Writing and restoring translate in the same way."""

    def __init__(self) -> None:
        self.known: dict[type[Model], dict[int, int]] = defaultdict(dict)
        self._counters: dict[type[Model], Iterator[int]] = defaultdict(lambda: count(1))
        self._gone: dict[type[Model], dict[int, int]] = defaultdict(dict)

    def count_on(self, model: type[Model], ids: Iterable[int]) -> None:
        numbers = self.known[model]
        for pk in ids:
            if pk not in numbers:
                numbers[pk] = next(self._counters[model])

    def find(self, model: type[Model], pk: int) -> int | None:
        return self.known[model].get(pk)

    def mention(self, model: type[Model], pk: int | str) -> int:
        """For an id that no foreign key guards, and whose row may be gone.

        Such an id becomes negative: still distinct from others, but never that of any row.
        """
        gone = self._gone[model]
        return self.find(model, int(pk)) or gone.setdefault(int(pk), -len(gone) - 1)
