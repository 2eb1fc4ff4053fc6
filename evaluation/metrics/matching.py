"""Which guesses are right. Each gold phrase is credited once, by any of its variants."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

from corpus.readers.record import Record
from extraction.text.keys import phrase_key
from extraction.text.languages import stop_words
from extraction.text.stemmers import fold_loosely, loose_words, porter_stem, porter_stems


def word_set(phrases: Iterable[str]) -> set[str]:
    """As in the RVA paper, "high-dimensional" is the one word "highdimensional"."""
    return set(" ".join([porter_stems(phrase.replace("-", "")) for phrase in phrases]).split())


def _content_stems(phrase: str, language: str) -> set[str]:
    words = loose_words(fold_loosely(phrase))
    return {porter_stem(word) for word in words if word not in stop_words(language)}


@dataclass(frozen=True)
class Matching:
    label: str
    key: Callable[[str, str], str]
    by_stems: bool = True
    partial: bool = False


MATCHINGS = {
    "stems": Matching("the same Porter stems", lambda phrase, language: porter_stems(phrase)),
    "key": Matching("the same words but for case and plural", phrase_key, by_stems=False),
    "partial": Matching(
        "any word in common", lambda phrase, language: porter_stems(phrase), partial=True
    ),
}
DEFAULT_MATCHING = "stems"


@dataclass(frozen=True)
class GoldPhrases:
    phrases: list[list[str]]
    """Each phrase, followed by its variants."""
    stems: list[list[str]] = field(default_factory=list)
    """A benchmark's official answer, which overrides `phrases` wherever stems are compared."""
    language: str = "en"

    @classmethod
    def of(cls, phrases: Iterable[str], language: str = "en") -> Self:
        return cls([[phrase] for phrase in phrases], language=language)

    @classmethod
    def supplied_with(cls, record: Record) -> Self:
        phrases = [[phrase] for phrase in record.keyphrases]
        return cls(phrases, record.gold_stems, record.language or "en")


@dataclass(frozen=True)
class Target:
    """One gold phrase."""

    phrase: str
    keys: frozenset[str]
    stems: frozenset[str]


@dataclass(frozen=True)
class AnswerKey:
    """An item's gold, ready to mark guesses."""

    targets: list[Target]
    words: set[str]
    matching: Matching
    language: str

    @classmethod
    def of(cls, gold: GoldPhrases, matching: str = DEFAULT_MATCHING) -> Self:
        rule = MATCHINGS[matching]
        official = gold.stems and rule.by_stems
        targets = _merged(_official_targets(gold) if official else _targets(gold, rule))
        words = word_set(variants[0] for variants in gold.phrases)
        words = words or word_set(target.phrase for target in targets)
        return cls(targets, words, rule, gold.language)

    def __len__(self) -> int:
        return len(self.targets)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {key: n for n, target in enumerate(self.targets) for key in target.keys}

    def only(self, kept: Sequence[bool]) -> Self:
        targets = [target for target, keep in zip(self.targets, kept, strict=True) if keep]
        return replace(self, targets=targets, words=word_set(t.phrase for t in targets))

    def credits(self, guesses: Sequence[str]) -> list[int | None]:
        """For each guess, the number of the gold phrase that it is the first to find."""
        found: list[int | None] = []
        taken: set[int | None] = {None}
        for guess in guesses:
            number = self._numbers.get(self.matching.key(guess, self.language))
            if self.matching.partial and number is None:
                number = next((n for n in self.near(guess) if n not in taken), None)
            found.append(None if number in taken else number)
            taken.add(number)
        return found

    def right(self, guesses: Sequence[str]) -> int:
        return sum(number is not None for number in self.credits(guesses))

    def near(self, guess: str) -> list[int]:
        """The gold phrases that share a word with the guess, nearest first. Stop words aside."""
        own = _content_stems(guess, self.language)
        shared = [max(len(own & set(s.split())) for s in target.stems) for target in self.targets]
        return sorted((n for n, count in enumerate(shared) if count), key=lambda n: -shared[n])


def _targets(gold: GoldPhrases, rule: Matching) -> Iterable[Target]:
    for variants in gold.phrases:
        keys = frozenset(rule.key(variant, gold.language) for variant in variants)
        yield Target(variants[0], keys - {""}, frozenset(map(porter_stems, variants)))


def _official_targets(gold: GoldPhrases) -> Iterable[Target]:
    spellings = {porter_stems(variants[0]): variants[0] for variants in gold.phrases}
    for forms in filter(None, gold.stems):
        # SemEval's stemmer saw a hyphenated compound as one word, and left its parts unstemmed.
        keys = {" ".join(loose_words(fold_loosely(form))) for form in forms}
        keys |= {porter_stems(form) for form in forms if "-" in form}
        phrase = next((spellings[key] for key in sorted(keys) if key in spellings), forms[0])
        yield Target(phrase, frozenset(keys - {""}), frozenset(keys))


def _merged(targets: Iterable[Target]) -> list[Target]:
    """Phrases that one guess could match both of are one phrase."""
    kept: list[Target] = []
    seen: set[str] = set()
    for target in targets:
        if not seen.isdisjoint(target.keys):
            twins = [other for other in kept if other.keys & target.keys]
            kept = [other for other in kept if other not in twins]
            keys = target.keys.union(*(twin.keys for twin in twins))
            target = Target(twins[0].phrase, keys, target.stems.union(*(t.stems for t in twins)))
        if target.keys:
            kept.append(target)
            seen |= target.keys
    return kept


@dataclass(frozen=True)
class Mark:
    phrase: str
    verdict: Literal["hit", "near", "wrong"]
    gold: str = ""
    """The gold phrase that it is, or is near."""


@dataclass(frozen=True)
class Marked:
    marks: list[Mark]
    missed: list[str]


def mark(guesses: Sequence[str], answer: AnswerKey) -> Marked:
    """A near miss shares a word with a gold phrase. So does the repeat of a hit."""
    credits, marks = answer.credits(guesses), []
    for guess, number in zip(guesses, credits, strict=True):
        if number is not None:
            marks.append(Mark(guess, "hit", answer.targets[number].phrase))
        elif near := answer.near(guess):
            marks.append(Mark(guess, "near", answer.targets[near[0]].phrase))
        else:
            marks.append(Mark(guess, "wrong"))
    found = set(credits)
    return Marked(marks, [t.phrase for n, t in enumerate(answer.targets) if n not in found])
