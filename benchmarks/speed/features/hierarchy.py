from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import collection_of, page_of
from benchmarks.speed.features.groups import time_contrast
from benchmarks.speed.inputs import AUTHORED
from benchmarks.speed.timing import Timing, expect
from groups.models import Hierarchy


def time_learning(use: Use) -> Timing:
    """It includes ranking the groups again with what was learned."""
    form, stored = (
        page_of(use, "hierarchy"),
        Hierarchy.objects.filter(collection=collection_of(use)),
    )
    before = stored.get().trained_at
    timing = use.site.time_jobs(lambda: use.site.submit(form, seed=use.turn + 1))
    expect(stored.get().trained_at != before, f"nothing was learned: {stored.get().notice}")
    return timing


CASES = [
    Case("Learn a hierarchy", "page", AUTHORED, time_learning),
    Case(
        "Learn a hierarchy, for hScore", "command", AUTHORED, lambda u: time_contrast(u, "hscore")
    ),
]
