"""One person's decisions on one item, and the commands that change them.

A command is the same whether it came by a key, a click or a call.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Any, Self
from uuid import uuid4

from annotation.labels.gold import Variants
from common.errors import InputError
from extraction.text.keys import phrase_key
from extraction.text.matching import Matcher

LONGEST_PHRASE = 300
LONGEST_COMMENT = 2000
LONGEST_ID = 64
DECISIONS = ("accept", "reject", "add", "reword", "join", "separate")
KINDS = (*DECISIONS, "undo", "finish", "skip", "flag", "more")

# PostgreSQL stores no NUL, and nothing stores the half of an emoji that a cut selection leaves.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

MOST_DECISIONS = 1000
LONGEST_SELECTION = 10 * LONGEST_PHRASE
# Every decision asks for the keys of its whole list again.
_known_key = lru_cache(maxsize=8192)(phrase_key)


def storable(text: str) -> str:
    return _UNSTORABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True)
class SheetCommand:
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


@dataclass(frozen=True)
class Decision:
    phrase: str
    accepted: bool
    replaces: str = ""
    """The phrase that this one is a rewording of."""
    joined_to: str = ""
    """The phrase that this one is a variant of."""


@dataclass(frozen=True)
class SheetRow:
    phrase: str
    verdict: str
    added: bool
    replaces: str = ""
    joined_to: str = ""


class Sheet:
    def __init__(
        self, decisions: Iterable[Decision], suggestions: Iterable[str], language: str
    ) -> None:
        self.language = language
        self.decisions = {self.key(decision.phrase): decision for decision in decisions}
        self.suggestions = {self.key(phrase): phrase for phrase in suggestions}

    def key(self, phrase: str) -> str:
        return _known_key(phrase, self.language)

    def changes(self, command: SheetCommand) -> dict[str, Decision | None]:
        """By phrase, the decisions that a command would make. They are not made yet."""
        if command.before or command.after:
            command = replace(command, phrase=self._snapped(command))
        present = self._decision_on(command.phrase)
        match command.kind:
            case "accept" | "add":
                made = [replace(present, accepted=True)]
            case "reject":
                made = [replace(present, accepted=False, joined_to="")]
            case "separate":
                made = [replace(present, joined_to="")]
            case "reword":
                made = self._reworded(present, command.other)
            case _:
                made = self._joined(present, self._decision_on(command.other))
        last_word = {self.key(decision.phrase): decision for decision in made}
        return {decision.phrase: decision for decision in last_word.values()}

    def apply(self, changes: dict[str, Decision | None]) -> dict[str, Decision | None]:
        """Make the changes, and return those that would undo them."""
        before = {phrase: self.decisions.get(self.key(phrase)) for phrase in changes}
        for phrase, decision in changes.items():
            if decision:
                self.decisions[self.key(phrase)] = decision
            else:
                self.decisions.pop(self.key(phrase), None)
        return before

    def _snapped(self, command: SheetCommand) -> str:
        if len(window := command.before + command.phrase + command.after) > LONGEST_SELECTION:
            raise InputError("That selection is too long for a keyphrase.")
        start = len(command.before)
        return Matcher(window, self.language).spelling(start, start + len(command.phrase))

    def _decision_on(self, phrase: str) -> Decision:
        phrase = one_line(phrase)
        if len(phrase) > LONGEST_PHRASE:
            raise InputError(f"A keyphrase has at most {LONGEST_PHRASE} characters.")
        if not (key := self.key(phrase)):
            raise InputError("A keyphrase needs at least one word.")
        if key not in self.decisions and len(self.decisions) >= MOST_DECISIONS:
            raise InputError(f"An item takes at most {MOST_DECISIONS:,} decisions.")
        return self.decisions.get(key) or Decision(self.suggestions.get(key, phrase), True)

    def _reworded(self, old: Decision, wording: str) -> list[Decision]:
        new = replace(self._decision_on(wording), phrase=one_line(wording), accepted=True)
        if self.key(new.phrase) == self.key(old.phrase):
            return [new]
        successor = replace(new, replaces=old.phrase, joined_to=old.joined_to or new.joined_to)
        if self.key(successor.joined_to) in (self.key(old.phrase), self.key(new.phrase)):
            successor = replace(successor, joined_to="")
        heirs = self._relabelled(old.phrase, self._head(successor))
        return [*heirs, replace(old, accepted=False, joined_to=""), successor]

    def _joined(self, variant: Decision, main: Decision) -> list[Decision]:
        head = self._head(main)
        if self.key(head) == self.key(self._head(variant)):
            raise InputError(f"“{variant.phrase}” and “{main.phrase}” are one keyphrase already.")
        return [
            replace(main, accepted=True),
            *self._relabelled(self._head(variant), head),
            replace(variant, accepted=True, joined_to=head),
        ]

    def _head(self, decision: Decision) -> str:
        return decision.joined_to or decision.phrase

    def _relabelled(self, old_head: str, head: str) -> list[Decision]:
        """All the forms of one keyphrase, as variants of another."""
        return [
            replace(decision, joined_to=head)
            for decision in self.decisions.values()
            if decision.accepted and self.key(self._head(decision)) == self.key(old_head)
        ]

    def keyphrases(self) -> list[Variants]:
        joined: dict[str, Variants] = defaultdict(list)
        for key, decision in self.decisions.items():
            if decision.accepted and decision.joined_to:
                joined[self.key(decision.joined_to)].append(decision.phrase)
            elif decision.accepted:
                joined[key].insert(0, decision.phrase)
        return list(joined.values())

    def rows(self) -> list[SheetRow]:
        """Added phrases, newest first, then the suggestions. A rewording follows its original."""
        added = [key for key in reversed(self.decisions) if key not in self.suggestions]
        rewordings: dict[str, list[str]] = defaultdict(list)
        for key in added:
            rewordings[self.key(self.decisions[key].replaces)].append(key)

        def with_rewordings(keys: Iterable[str]) -> Iterator[str]:
            for key in keys:
                yield key
                yield from with_rewordings(rewordings.pop(key, ()))

        ordered = list(with_rewordings([*rewordings.pop("", ()), *self.suggestions, *added]))
        return [self._row(key) for key in dict.fromkeys(ordered)]

    def _row(self, key: str) -> SheetRow:
        if not (decision := self.decisions.get(key)):
            return SheetRow(self.suggestions[key], verdict="", added=False)
        verdict = "accepted" if decision.accepted else "rejected"
        added = key not in self.suggestions
        return SheetRow(decision.phrase, verdict, added, decision.replaces, decision.joined_to)
