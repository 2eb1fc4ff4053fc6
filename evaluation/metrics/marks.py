"""One list of guesses, marked for a person to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from evaluation.metrics.matching import Answer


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


def mark(guesses: Sequence[str], answer: Answer) -> Marked:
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
