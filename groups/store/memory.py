"""What a process keeps between requests. A key names its content, so nothing here goes stale."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

T = TypeVar("T")
MOST_KEPT = 64

_kept: OrderedDict[Hashable, tuple[Hashable, Any]] = OrderedDict()
_lock = Lock()


def remembered(slot: Hashable, make: Callable[[], T], version: Hashable = None) -> T:
    """A new `version` takes the old one's place in its `slot`, which frees a large one at once."""
    with _lock:
        if slot in _kept and _kept[slot][0] == version:
            _kept.move_to_end(slot)
            return _kept[slot][1]
    value = make()
    with _lock:
        _kept[slot] = version, value
        while len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
    return value
