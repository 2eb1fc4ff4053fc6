"""What a process keeps between requests.

Each cache is a named constant beside the code that fills it. Threads share its values, so nobody
changes one. A version names a value's content, so nothing in a cache goes stale.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

V = TypeVar("V")


class Cache(Generic[V]):
    """The `size` slots that were used last, each with one version of its value.

    Unlike in `lru_cache`, a new version takes the old one's place, which frees a large one at once.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._slots: OrderedDict[Hashable, tuple[object, V]] = OrderedDict()
        self._lock, self._renewing = Lock(), Lock()

    def get(self, slot: Hashable, make: Callable[[], V], version: object = None) -> V:
        held = self._held(slot)
        return held[1] if held and held[0] == version else self.keep(slot, make(), version)

    def renewed(self, slot: Hashable, make: Callable[[V | None], V], version: object) -> V:
        """As `get`, but `make` has the slot's earlier value, if any, to take unchanged parts from.

        Threads take turns at making, so `make` must not wait for a lock in the database.
        """
        held = self._held(slot)
        if held and held[0] == version:
            return held[1]
        with self._renewing:
            return self.get(slot, lambda: make(self.latest(slot)), version)

    def latest(self, slot: Hashable) -> V | None:
        held = self._held(slot)
        return held[1] if held else None

    def keep(self, slot: Hashable, value: V, version: object = None) -> V:
        with self._lock:
            self._slots[slot] = version, value
            self._slots.move_to_end(slot)
            if len(self._slots) > self.size:
                self._slots.popitem(last=False)
        return value

    def _held(self, slot: Hashable) -> tuple[object, V] | None:
        with self._lock:
            if slot in self._slots:
                self._slots.move_to_end(slot)
            return self._slots.get(slot)
