"""The methods that rank a member's phrases among its peers, and their settings.

Each is the module of its name in this package, with a `VERSION` and `score(standings, peers,
background, settings)`, which gives one array a member, parallel to its candidates. Higher is
better, and -inf leaves a candidate out.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

from common.errors import InputError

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


DEFAULT_ALPHA = -3.0
ALPHA_RANGE = (-10, 10)
SELECTIONS = ("top", "middle", "bottom", "window")


@dataclass(frozen=True)
class GroupSettings:
    method: str = DEFAULT_METHOD
    top: int = 10
    """How many phrases; 0 means all."""
    alpha: float = DEFAULT_ALPHA
    """Negative favours general phrases, positive specific ones."""
    selection: str = "top"
    window: int = 0
    """Which run of `top` phrases the "window" selection takes, counted from 0."""
    seed: int = 0
    hidden: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in (("method", METHODS), ("selection", SELECTIONS)):
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"unknown {name} {value!r}: choose from {', '.join(choices)}")
        for name in ("top", "window", "seed"):
            if not 0 <= getattr(self, name) < 2**31:
                raise InputError(f"{name} must be between 0 and {2**31 - 1}")
        if not ALPHA_RANGE[0] <= self.alpha <= ALPHA_RANGE[1]:
            raise InputError(f"alpha must be between {ALPHA_RANGE[0]} and {ALPHA_RANGE[1]}")

    def part_of(self, ranked: int) -> slice:
        """The part of a ranked list of this length that is selected."""
        size = self.top or ranked
        spare = max(0, ranked - size)
        starts = {"top": 0, "middle": spare // 2, "bottom": spare, "window": self.window * size}
        return slice(starts[self.selection], starts[self.selection] + size)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"hidden": list(self.hidden)}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "GroupSettings":
        """Takes a form's strings too; what is blank or missing keeps its default."""
        chosen = {}
        for field in fields(cls):
            if (value := values.get(field.name)) in (None, ""):
                continue
            kind: type = type(field.default)
            try:
                chosen[field.name] = kind(
                    [value] if kind is tuple and isinstance(value, str) else value
                )
            except (TypeError, ValueError, OverflowError):
                raise InputError(f"{value!r} is no value for {field.name}") from None
        return cls(**chosen)
