"""The methods that rank a member's phrases among its peers.

Each is the module of its name in this package, with a `VERSION` and
`score(standings, peers, background, settings)`, which gives one array a member, parallel to its
candidates. Higher is better, and -inf leaves a candidate out.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Literal

SELECTING = ("selection", "window")


@dataclass(frozen=True)
class GroupMethod:
    name: str
    label: str
    summary: str
    needs: Literal["", "vectors", "network"] = ""
    """What must have been trained on the collection."""
    options: tuple[str, ...] = ()
    """The settings that suit it, beside `top` and `hidden`."""
    distinct: bool = False
    """Whether a phrase gives way to a better one that it is part of, or that is part of it."""

    @property
    def module(self) -> ModuleType:
        return import_module(f"groups.methods.{self.name}")


METHODS = {
    method.name: method
    for method in (
        GroupMethod(
            "contrast",
            "Contrast",
            "Central to the member and rare among these peers",
            distinct=True,
        ),
        GroupMethod(
            "hscore",
            "hScore",
            "Close in meaning to the group's phrases, and as general or specific as you choose",
            needs="network",
            options=("alpha", "seed", *SELECTING),
        ),
        GroupMethod(
            "sscore",
            "sScore",
            "Close in meaning to the group's phrases",
            needs="vectors",
            options=SELECTING,
        ),
        GroupMethod(
            "nchildren",
            "nChildren",
            "General or specific, by the number of the group's phrases that fall under it",
            needs="network",
            options=("alpha", "seed", *SELECTING),
        ),
        GroupMethod("ctfidf", "c-TF-IDF", "Frequent in the member and infrequent in the group"),
        GroupMethod("logodds", "Weighted log-odds", "Used significantly more than by the peers"),
        GroupMethod("random", "Random", "A seeded random pick, as a baseline", options=("seed",)),
    )
}
DEFAULT_METHOD = "contrast"
