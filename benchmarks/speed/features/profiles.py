from functools import partial
from typing import Any

from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import address, api_of, page_of
from benchmarks.speed.inputs import AUTHORED
from benchmarks.speed.people import groups_of, people_of, some_people
from benchmarks.speed.timing import Timing

PICKED_PEERS = 30
PEERS = {
    "everyone": lambda use, _: "everyone",
    "a group": lambda use, _: f"group:{use.pick(groups_of(use))}",
    "the nearest peers": lambda use, _: "nearest",
    "unseen peers": lambda use, seed: (
        "picked:" + ",".join(map(str, some_people(use, (seed, use.turn), PICKED_PEERS)))
    ),
}


def first_phrase(profile: Any) -> str:
    """Among co-authors of all their papers, a person has only shared phrases."""
    return (profile["distinctive"] or profile["shared"])[0]["phrase"]


def time_directory_page(use: Use) -> Timing:
    def first_name() -> str:
        return use.site.get(f"{api_of(use)}/people")["items"][0]["name"]

    return use.site.time_page(page_of(use, "directory"), first_name)


def time_directory_call(use: Use) -> Timing:
    return use.site.time_get(f"{api_of(use)}/people", holds="items")


def time_profile_page(among: str, use: Use) -> Timing:
    person, peers = use.pick(people_of(use)), PEERS[among](use, "page")
    path = address("profile", person, peers=peers)
    return use.site.time_page(
        path, lambda: first_phrase(use.site.get(f"/people/{person}", peers=peers))
    )


def time_profile_call(among: str, use: Use) -> Timing:
    person, peers = use.pick(people_of(use)[::-1]), PEERS[among](use, "API")
    return use.site.time_answer(
        lambda: use.site.get(f"/people/{person}", peers=peers), first_phrase
    )


CASES = [
    Case("Directory", "page", AUTHORED, time_directory_page),
    Case("Directory", "API", AUTHORED, time_directory_call),
    *(Case(f"Profile among {a}", "page", AUTHORED, partial(time_profile_page, a)) for a in PEERS),
    Case("Profile among everyone", "API", AUTHORED, partial(time_profile_call, "everyone")),
    Case("Profile among unseen peers", "API", AUTHORED, partial(time_profile_call, "unseen peers")),
]
