"""Several people's keyphrases for one item, set side by side and merged.

Forms that somebody joined are one keyphrase, unless somebody else rejected one of them or kept them
apart. Then each form has its own votes, and the join is a dispute of its own.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from itertools import combinations

from annotation.labels.gold import Variants
from extraction.text.keys import phrase_key

RULES: dict[str, Callable[[int, int], bool]] = {
    "union": lambda votes, voters: votes > 0,
    "majority": lambda votes, voters: 2 * votes > voters,
    "unanimity": lambda votes, voters: votes == voters,
}

Keys = frozenset[str]
Rulings = Mapping[tuple[str, str], bool]
"""By a phrase and, for a join, the phrase on its other side."""


@dataclass(frozen=True)
class Choice:
    """A keyphrase that somebody chose, with its undisputed forms; or a disputed join of two."""

    keys: Keys
    variants: Variants
    chosen_by: tuple[str, ...]
    voters: int
    """For a join, only those who made it or were against it."""
    ruling: bool | None = None
    sides: tuple[Keys, ...] = ()
    """The two keyphrases of a join."""
    kept_apart_by: tuple[str, ...] = ()
    needs_join: bool = False
    """Nobody chose it but as a variant, so it stands or falls with a join."""
    kept_under: frozenset[str] = frozenset()
    """The merge rules under which it holds, given all rulings."""

    @property
    def is_join(self) -> bool:
        return bool(self.sides)

    @property
    def is_unanimous(self) -> bool:
        return len(self.chosen_by) == self.voters

    @property
    def is_disputed(self) -> bool:
        return not self.is_unanimous and not self.needs_join

    def is_kept(self, rule: str) -> bool:
        return rule in self.kept_under

    def is_named_by(self, key: str, other: str = "") -> bool:
        if not self.sides:
            return not other and key in self.keys
        first, second = self.sides
        return (key in first and other in second) or (key in second and other in first)


@dataclass(frozen=True)
class _Stands:
    """Who thinks what of making two sets of forms one keyphrase."""

    joined: tuple[str, ...]
    kept_apart: tuple[str, ...]
    rejected: tuple[str, ...]
    chose_either: tuple[str, ...]

    @property
    def against(self) -> set[str]:
        return {*self.kept_apart, *self.rejected}


class _Ballots:
    def __init__(
        self,
        by_annotator: Mapping[str, list[Variants]],
        language: str,
        rejected_by: Callable[[str], Set[str]],
    ) -> None:
        self.names, self.rejected_by = list(by_annotator), rejected_by
        self.given = [(name, forms) for name, chosen in by_annotator.items() for forms in chosen]
        self.key_of = {form: phrase_key(form, language) for _, own in self.given for form in own}
        self.holders: dict[str, list[int]] = {}
        joins: Counter[tuple[str, str]] = Counter()
        for place, (_, forms) in enumerate(self.given):
            keys = sorted({self.key_of[form] for form in forms})
            joins.update(combinations(keys, 2))
            for key in keys:
                self.holders.setdefault(key, []).append(place)
        self.joins = sorted(joins, key=lambda pair: (-joins[pair], pair))

    def _places(self, keys: Keys) -> set[int]:
        return {place for key in keys for place in self.holders[key]}

    def _names_at(self, places: Iterable[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.given[place][0] for place in sorted(places)))

    def stands_on(self, first: Keys, second: Keys) -> _Stands:
        one, other = self._places(first), self._places(second)
        joined, both = self._names_at(one & other), first | second
        others = [name for name in self.names if name not in joined]
        return _Stands(
            joined,
            tuple(n for n in others if n in self._names_at(one) and n in self._names_at(other)),
            tuple(name for name in others if not both.isdisjoint(self.rejected_by(name))),
            self._names_at(one | other),
        )

    def keyphrases(self) -> dict[str, Keys]:
        """For each key, all that are one keyphrase with it beyond dispute."""
        linked = {key: frozenset([key]) for key in self.holders}
        # If all who chose either form joined them, a rejection is a vote on the whole keyphrase.
        for is_lenient in (False, True):
            for first, second in self.joins:
                if linked[first] is not linked[second]:
                    stands = self.stands_on(linked[first], linked[second])
                    if not stands.against or (is_lenient and stands.joined == stands.chose_either):
                        _link(linked, first, second)
        return linked

    def choice_of(self, keys: Keys) -> Choice:
        places = sorted(self._places(keys))
        given = [self.given[place][1] for place in places]
        mains = Counter(forms[0] for forms in given)
        one_a_key: dict[str, str] = {}
        for form in [*dict(mains.most_common()), *(form for forms in given for form in forms)]:
            if self.key_of[form] in keys:
                one_a_key.setdefault(self.key_of[form], form)
        return Choice(keys, list(one_a_key.values()), self._names_at(places), len(self.names))

    def join_of(self, first: Choice, second: Choice) -> Choice:
        stands = self.stands_on(first.keys, second.keys)
        return Choice(
            first.keys | second.keys,
            [first.variants[0], second.variants[0]],
            stands.joined,
            len(stands.joined) + len(stands.against),
            sides=(first.keys, second.keys),
            kept_apart_by=stands.kept_apart,
        )


def _link(linked: dict[str, Keys], first: str, second: str) -> None:
    whole = linked[first] | linked[second]
    linked.update(dict.fromkeys(whole, whole))


def choices_of(
    by_annotator: Mapping[str, list[Variants]],
    language: str,
    rulings: Rulings | None = None,
    rejected_by: Callable[[str], Set[str]] = lambda name: frozenset(),
) -> list[Choice]:
    """The most chosen come first, and the disputed joins last.

    A keyphrase's main spelling is the one that most people gave. `rejected_by` gives the keys that
    an annotator rejected, and is asked only if somebody has joined forms.
    """
    ballots = _Ballots(by_annotator, language, rejected_by)
    linked = ballots.keyphrases()
    phrases = sorted(
        map(ballots.choice_of, set(linked.values())), key=lambda c: (-len(c.chosen_by), min(c.keys))
    )
    place = {key: number for number, choice in enumerate(phrases) for key in choice.keys}
    pairs = {(min(place[a], place[b]), max(place[a], place[b])) for a, b in ballots.joins}
    joins = [ballots.join_of(phrases[a], phrases[b]) for a, b in sorted(pairs) if a != b]
    for join in joins:
        lesser = phrases[number := place[min(join.sides[1])]]
        if lesser.chosen_by == join.chosen_by != phrases[place[min(join.sides[0])]].chosen_by:
            phrases[number] = replace(lesser, needs_join=True)
    choices = [*phrases, *joins]
    for named, keep in (rulings or {}).items():
        keys = [phrase_key(phrase, language) for phrase in named]
        choices = [
            replace(each, ruling=keep) if each.is_disputed and each.is_named_by(*keys) else each
            for each in choices
        ]
    return _with_outcomes(choices)


def _holds(choice: Choice, rule: str) -> bool:
    by_rule = RULES[rule](len(choice.chosen_by), choice.voters)
    return by_rule if choice.ruling is None else choice.ruling


def _kept(choices: list[Choice], rule: str) -> Iterator[list[Choice]]:
    """The keyphrases of the gold. Those that a join holds together pool their votes."""
    living = {min(c.keys): c for c in choices if not c.is_join and c.ruling is not False}
    linked = {key: frozenset([key]) for key in living}
    for join in choices:
        if join.is_join and _holds(join, rule) and living.keys() >= set(map(min, join.sides)):
            _link(linked, *map(min, join.sides))
    parts: dict[Keys, list[Choice]] = {}
    for key, choice in living.items():
        parts.setdefault(linked[key], []).append(choice)
    for together in parts.values():
        votes = len({name for each in together for name in each.chosen_by})
        is_wanted = RULES[rule](votes, together[0].voters) or any(c.ruling for c in together)
        if is_wanted and not all(each.needs_join for each in together):
            yield together


def _with_outcomes(choices: list[Choice]) -> list[Choice]:
    kept = {rule: {c.keys for parts in _kept(choices, rule) for c in parts} for rule in RULES}

    def rules_for(choice: Choice) -> Iterator[str]:
        return (r for r in RULES if (_holds(choice, r) if choice.sides else choice.keys in kept[r]))

    return [replace(choice, kept_under=frozenset(rules_for(choice))) for choice in choices]


def merged_keyphrases(choices: list[Choice], rule: str) -> list[Variants]:
    return [[form for each in parts for form in each.variants] for parts in _kept(choices, rule)]


def comparable_sets(choices: list[Choice], annotators: Iterable[str]) -> dict[str, frozenset[str]]:
    """Each person's keyphrases as a set in which variants of one keyphrase are equal.

    Forms that a person joined against others count once, as the one that most people chose.
    """
    return {
        name: frozenset(min(c.keys) for c in choices if name in c.chosen_by and not c.is_join)
        - {min(c.sides[1]) for c in choices if name in c.chosen_by and c.is_join}
        for name in annotators
    }
