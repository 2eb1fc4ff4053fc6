"""How a member's phrases are chosen among its peers."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from corpus.errors import InputError
from groups.methods.table import DEFAULT_METHOD, METHODS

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
