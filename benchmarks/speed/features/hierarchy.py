from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import api_of, collection_of, page_of
from benchmarks.speed.features.groups import time_contrast
from benchmarks.speed.inputs import AUTHORED
from benchmarks.speed.timing import Timing, expect
from groups.models import Hierarchy


def time_learning(use: Use, interface: str) -> Timing:
    """It includes ranking the groups again with what was learned."""
    stored = Hierarchy.objects.filter(collection=collection_of(use))
    site, before = use.site, stored.first() or Hierarchy()
    starts = {
        "page": lambda: site.submit(page_of(use, "hierarchy"), seed=before.seed + 1),
        "API": lambda: site.call(
            "POST", f"{api_of(use)}/hierarchy", data={"seed": before.seed + 1}
        ),
    }
    timing = site.time_jobs(starts[interface])
    after = stored.get()
    expect(after.trained_at != before.trained_at, f"nothing was learned: {after.notice}")
    return timing


CASES = [
    Case("Learn a hierarchy", "page", AUTHORED, lambda u: time_learning(u, "page")),
    Case("Learn a hierarchy", "API", AUTHORED, lambda u: time_learning(u, "API")),
    Case(
        "Learn a hierarchy, for hScore", "command", AUTHORED, lambda u: time_contrast(u, "hscore")
    ),
]
