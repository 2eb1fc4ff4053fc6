"""What a process keeps between requests. A key names its content, so nothing here goes stale."""

import mmap
from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import IO, Any, TypeVar
from weakref import WeakSet

T = TypeVar("T")
MOST_KEPT = 64
LARGEST_HELD = 8 * 2**20

_kept: OrderedDict[Hashable, tuple[Hashable, Any]] = OrderedDict()
_large: WeakSet[mmap.mmap] = WeakSet()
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


def mapped(file: IO[bytes]) -> memoryview:
    """A look-up in it brings in only the pages that it touches."""
    content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if len(content) > LARGEST_HELD:
        with _lock:
            _large.add(content)
    return memoryview(content)


def let_go(**_: object) -> None:
    """Leave large files' pages to the system's cache, or in time a process would hold them all."""
    with _lock:
        for content in _large:
            content.madvise(mmap.MADV_DONTNEED)
