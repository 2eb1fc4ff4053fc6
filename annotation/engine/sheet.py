"""One person's decisions on one item, and what each command does to them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from annotation.engine.commands import LONGEST_PHRASE, Command, one_line
from annotation.engine.gold_item import Variants
from corpus.errors import InputError
from extraction.text.keys import phrase_key
from extraction.text.matching import Matcher

MOST_DECISIONS = 1000
LONGEST_SELECTION = 10 * LONGEST_PHRASE
# Every decision asks for the keys of its whole list again.
_known_key = lru_cache(maxsize=8192)(phrase_key)


@dataclass(frozen=True)
class Decision:
    phrase: str
    accepted: bool
    replaces: str = ""
    """The phrase that this one is a rewording of."""
    joined_to: str = ""
    """The phrase that this one is a variant of."""


@dataclass(frozen=True)
class Row:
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

    def changes(self, command: Command) -> dict[str, Decision | None]:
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

    def _snapped(self, command: Command) -> str:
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

    def rows(self) -> list[Row]:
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

    def _row(self, key: str) -> Row:
        if not (decision := self.decisions.get(key)):
            return Row(self.suggestions[key], verdict="", added=False)
        verdict = "accepted" if decision.accepted else "rejected"
        added = key not in self.suggestions
        return Row(decision.phrase, verdict, added, decision.replaces, decision.joined_to)
