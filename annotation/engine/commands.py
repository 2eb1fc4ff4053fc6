"""What an annotator can ask for, be it by a key, a click or a call."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self
from uuid import uuid4

from corpus.errors import InputError

LONGEST_PHRASE = 300
LONGEST_COMMENT = 2000
LONGEST_ID = 64
DECISIONS = ("accept", "reject", "add", "reword", "join", "separate")
KINDS = (*DECISIONS, "undo", "finish", "skip", "flag", "more")

# PostgreSQL stores no NUL, and nothing stores the half of an emoji that a cut selection leaves.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True)
class Command:
    kind: str
    phrase: str = ""
    other: str = ""
    """The new wording, the phrase to join, the comment, or the id of the command to undo."""
    id: str = field(default_factory=lambda: uuid4().hex)
    """A command that is sent twice has the same id both times, and is applied once."""
    before: str = ""
    after: str = ""
    """The text on either side of a selected phrase, by which it is snapped to whole words."""
    tab: str = ""
    seen: int = 0
    """The annotation's version as that browser tab last showed it."""
    follows: str = ""
    """Unsent commands that the tab found as it opened: the last id of each earlier tab, spaced."""
    milliseconds: int = 0
    """The time spent since the command before."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"There is no such action. Use one of {', '.join(KINDS)}.")
        if not 0 < len(self.id) <= LONGEST_ID or len(self.tab) > LONGEST_ID:
            raise InputError(f"An action's id has between 1 and {LONGEST_ID} characters.")

    @classmethod
    def from_dict(cls, values: Any) -> Self:
        if not isinstance(values, Mapping):
            raise InputError("An action is an object with a kind and a phrase.")
        chosen: dict[str, Any] = {"kind": ""}
        for known in fields(cls):
            if known.name in values:
                value = values[known.name]
                if type(value) is not known.type:
                    raise InputError(f"An action's {known.name} is of the wrong type.")
                chosen[known.name] = storable(value) if isinstance(value, str) else value
        return cls(**chosen)
