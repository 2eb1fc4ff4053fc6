"""Every metric. A line here puts it in the reports, their exports and the command."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import log2

from evaluation.metrics.matching import Answer
from evaluation.metrics.stems import word_set


@dataclass(frozen=True, slots=True)
class Outcome:
    """All that the metrics need to know of one ranked list."""

    hits: list[int]
    """The ranks of the right guesses, counted from 1."""
    guesses: int
    gold: int
    words: tuple[int, int, int]
    """How many words are shared, guessed and gold."""

    @classmethod
    def of(cls, guesses: Sequence[str], answer: Answer) -> "Outcome":
        hits = [rank for rank, n in enumerate(answer.credits(guesses), 1) if n is not None]
        words = word_set(guesses)
        sizes = len(words & answer.words), len(words), len(answer.words)
        return cls(hits, len(guesses), len(answer), sizes)

    def at(self, cutoff: int) -> tuple[int, int, int]:
        """Right, guessed and gold. A list that is too short has missed its other guesses."""
        return bisect_right(self.hits, cutoff), cutoff, self.gold


def precision(right: float, guessed: int, gold: int) -> float:
    return right / guessed if right else 0.0


def recall(right: float, guessed: int, gold: int) -> float:
    return right / gold if right else 0.0


def f1(right: float, guessed: int, gold: int) -> float:
    return 2 * right / (guessed + gold) if right else 0.0


def average_precision(outcome: Outcome) -> float:
    return sum([found / rank for found, rank in enumerate(outcome.hits, 1)]) / outcome.gold


def _gain(ranks: Sequence[int]) -> float:
    return sum([1 / log2(rank + 1) for rank in ranks])


@cache
def _ideal_gain(gold: int) -> float:
    return _gain(range(1, gold + 1))


def ndcg(outcome: Outcome) -> float:
    return _gain(outcome.hits) / _ideal_gain(outcome.gold)


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    measure: Callable[[Outcome], float]


def _of_sets(
    name: str, label: str, sizes: Callable[[Outcome], tuple[int, int, int]]
) -> list[Metric]:
    return [
        Metric(name.format("p"), label.format("P"), lambda o: precision(*sizes(o))),
        Metric(name.format("r"), label.format("R"), lambda o: recall(*sizes(o))),
        Metric(name.format("f1"), label.format("F1"), lambda o: f1(*sizes(o))),
    ]


METRICS = {
    metric.name: metric
    for metric in (
        *_of_sets("{}@5", "{}@5", lambda o: o.at(5)),
        *_of_sets("{}@10", "{}@10", lambda o: o.at(10)),
        *_of_sets("{}@15", "{}@15", lambda o: o.at(15)),
        *_of_sets("{}@gold", "{}@gold", lambda o: o.at(o.gold)),
        *_of_sets("{}@all", "{}@all", lambda o: o.at(o.guesses)),
        Metric("map", "MAP", average_precision),
        Metric("ndcg", "nDCG", ndcg),
        *_of_sets("word_{}", "Word {}", lambda o: o.words),
    )
}
DEFAULT_METRIC = "f1@10"
HEADLINE = ("f1@5", "f1@10", "f1@15", "word_f1")


def measure(guesses: Sequence[str], answer: Answer) -> list[float]:
    """In the order of `METRICS`. The answer must not be empty."""
    outcome = Outcome.of(guesses, answer)
    return [metric.measure(outcome) for metric in METRICS.values()]


def f1_at(cutoff: int, guesses: Sequence[str], answer: Answer) -> float:
    return f1(answer.right(guesses[:cutoff]), cutoff, len(answer))
