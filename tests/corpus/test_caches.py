import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from common.caches import Cache


class Value:
    pass


def test_a_value_is_made_once_even_if_it_is_none():
    cache, made = Cache(1), []
    for _ in range(2):
        assert cache.get("slot", lambda: made.append(1)) is None
    assert made == [1]


def test_a_new_version_frees_the_old_one():
    cache = Cache(8)
    old = weakref.ref(cache.get("slot", Value, 1))
    assert cache.get("slot", Value, 1) is old()
    cache.get("slot", Value, 2)
    gc.collect()
    assert old() is None


def test_the_slot_unused_for_longest_goes_first():
    cache = Cache(2)
    for slot in "abac":
        cache.get(slot, slot.upper)
    assert [cache.latest(slot) for slot in "abc"] == ["A", None, "C"]


def test_a_renewal_builds_on_the_earlier_value_and_survives_a_failure():
    cache = Cache(1)
    assert cache.renewed("slot", lambda earlier: (earlier,), 1) == (None,)
    with pytest.raises(ZeroDivisionError):
        cache.renewed("slot", lambda _: 1 / 0, 2)
    assert cache.renewed("slot", lambda earlier: (*earlier, 2), 2) == (None, 2)


def test_threads_share_one_renewal_which_holds_up_no_other_reader():
    cache, begun, may_end = Cache(2), Event(), Event()
    cache.keep("other", "ready", 1)

    def make(_):
        begun.set()
        assert may_end.wait(60)
        return Value()

    with ThreadPoolExecutor(4) as pool:
        asked = [pool.submit(cache.renewed, "slot", make, 1) for _ in range(4)]
        assert begun.wait(60)
        assert cache.renewed("other", make, 1) == "ready"
        may_end.set()
    assert len({each.result() for each in asked}) == 1
