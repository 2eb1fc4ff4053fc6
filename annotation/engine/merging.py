"""Several people's keyphrases for one item, set side by side and merged."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from annotation.engine.gold_item import Variants
from extraction.text.keys import phrase_key

RULES: dict[str, Callable[[int, int], bool]] = {
    "union": lambda votes, voters: votes > 0,
    "majority": lambda votes, voters: 2 * votes > voters,
    "unanimity": lambda votes, voters: votes == voters,
}


@dataclass(frozen=True)
class Choice:
    """A keyphrase that somebody chose, with every form that anybody joined to it."""

    keys: frozenset[str]
    variants: Variants
    chosen_by: tuple[str, ...]
    voters: int
    ruling: bool | None

    @property
    def is_disputed(self) -> bool:
        return len(self.chosen_by) < self.voters

    def is_kept(self, rule: str) -> bool:
        if self.is_disputed and self.ruling is not None:
            return self.ruling
        return RULES[rule](len(self.chosen_by), self.voters)


def _connected(sets: Iterable[set[str]]) -> dict[str, frozenset[str]]:
    """For each key, all that are linked to it through sets that overlap."""
    linked: dict[str, frozenset[str]] = {}
    for keys in sets:
        whole = frozenset(keys).union(*(linked.get(key, ()) for key in keys))
        linked |= dict.fromkeys(whole, whole)
    return linked


def choices_of(
    by_annotator: Mapping[str, list[Variants]],
    language: str,
    rulings: Mapping[str, bool] | None = None,
) -> list[Choice]:
    """The most chosen come first. A keyphrase's main spelling is the one that most people gave."""
    given = [(name, variants) for name, chosen in by_annotator.items() for variants in chosen]
    key_of = {form: phrase_key(form, language) for _, variants in given for form in variants}
    linked = _connected({key_of[form] for form in variants} for _, variants in given)
    votes: dict[frozenset[str], list[tuple[str, Variants]]] = {}
    for name, variants in given:
        votes.setdefault(linked[key_of[variants[0]]], []).append((name, variants))
    ruled = {
        linked.get(phrase_key(phrase, language)): keep for phrase, keep in (rulings or {}).items()
    }
    choices = [
        Choice(
            keys,
            _spellings([variants for _, variants in cast], key_of),
            tuple(dict.fromkeys(name for name, _ in cast)),
            len(by_annotator),
            ruled.get(keys),
        )
        for keys, cast in votes.items()
    ]
    return sorted(choices, key=lambda choice: (-len(choice.chosen_by), min(choice.keys)))


def _spellings(given: list[Variants], key_of: Mapping[str, str]) -> Variants:
    mains = Counter(variants[0] for variants in given)
    one_a_key: dict[str, str] = {}
    for form in [*dict(mains.most_common()), *(form for variants in given for form in variants)]:
        one_a_key.setdefault(key_of[form], form)
    return list(one_a_key.values())


def comparable_sets(choices: list[Choice], annotators: Iterable[str]) -> dict[str, frozenset[str]]:
    """Each person's keyphrases as a set in which variants of one keyphrase are equal."""
    return {
        name: frozenset(min(choice.keys) for choice in choices if name in choice.chosen_by)
        for name in annotators
    }
