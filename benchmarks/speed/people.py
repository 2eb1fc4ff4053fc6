"""The authors of a collection, and groups of them."""

import random
from functools import cache

from django.db.models import Count

from benchmarks.speed.case import Use
from benchmarks.speed.collections import api_of, collection_of

DOCUMENTS_A_MEMBER = 10
PROLIFIC = 600


@cache
def people_of(use: Use) -> list[int]:
    """The most prolific, whose pages cost the most, in a random order."""
    people = collection_of(use).people.listed().annotate(papers=Count("authorships"))
    count = min(PROLIFIC, 3 * use.size // DOCUMENTS_A_MEMBER)
    ids = list(people.order_by("-papers", "pk").values_list("pk", flat=True)[:count])
    return random.Random(0).sample(ids, len(ids))


def some_people(use: Use, seed: object, most: int = PROLIFIC) -> list[int]:
    count = min(most, use.size // DOCUMENTS_A_MEMBER, len(people_of(use)))
    return random.Random(str(seed)).sample(people_of(use), count)


def add_group(use: Use, name: str) -> int:
    members = some_people(use, name)
    return use.site.post(f"{api_of(use)}/groups", name=name, kind="person", members=members)["id"]


@cache
def groups_of(use: Use) -> list[int]:
    groups = [add_group(use, name) for name in ("One", "Other")]
    use.site.finish_jobs()
    return groups
