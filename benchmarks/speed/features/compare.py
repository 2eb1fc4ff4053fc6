from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks.speed.case import Case, Use
from benchmarks.speed.collections import api_of, page_of
from benchmarks.speed.inputs import AUTHORED
from benchmarks.speed.people import groups_of, people_of
from benchmarks.speed.timing import Timing


class Comparison(NamedTuple):
    feature: str
    page: str
    call: str
    groups: int
    first_phrase: Callable[[Any], str]

    def query(self, use: Use, people: list[int]) -> dict[str, Any]:
        member = {"member": use.pick(people)} if self.call != "between" else {}
        return member | {"kind": "person", "group": groups_of(use)[: self.groups]}

    def ask(self, use: Use, query: dict[str, Any]) -> Any:
        return use.site.get(f"{api_of(use)}/comparisons/{self.call}", **query)

    def time_page(self, use: Use) -> Timing:
        query = self.query(use, people_of(use))
        path = page_of(use, self.page, **query)
        return use.site.time_page(path, lambda: self.first_phrase(self.ask(use, query)))

    def time_call(self, use: Use) -> Timing:
        query = self.query(use, people_of(use)[::-1])
        return use.site.time_answer(lambda: self.ask(use, query), self.first_phrase)


def first_of_fit(fit: Any) -> str:
    """Beside a co-author, a member may have no phrase to itself."""
    phrases = [each["phrase"] for each in fit["only"] + fit["shared"]]
    return (phrases or fit["overlaps"][0]["phrases"])[0]


COMPARISONS = [
    Comparison(
        "Compare across two groups", "compare", "across", 2, lambda a: a["shifts"][0]["phrase"]
    ),
    Comparison("Compare within a group", "compare_within", "within", 1, first_of_fit),
    Comparison(
        "Compare two groups",
        "compare_between",
        "between",
        2,
        lambda a: a["sides"][0]["phrases"][0]["phrase"],
    ),
]
CASES = [
    case
    for each in COMPARISONS
    for case in (
        Case(each.feature, "page", AUTHORED, each.time_page),
        Case(each.feature, "API", AUTHORED, each.time_call),
    )
]
