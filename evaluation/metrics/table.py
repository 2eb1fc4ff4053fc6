"""Every metric. A line here puts it in the reports, their exports and the command."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import log2
from statistics import fmean

from evaluation.metrics.matching import AnswerKey, word_set


@dataclass(frozen=True, slots=True)
class ListOutcome:
    """All that the metrics need to know of one ranked list."""

    hits: list[int]
    """The ranks of the right guesses, counted from 1."""
    guesses: int
    gold: int
    words: tuple[int, int, int]
    """How many words are shared, guessed and gold."""

    @classmethod
    def of(cls, guesses: Sequence[str], answer: AnswerKey) -> "ListOutcome":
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


def average_precision(outcome: ListOutcome) -> float:
    return sum([found / rank for found, rank in enumerate(outcome.hits, 1)]) / outcome.gold


def _gain(ranks: Sequence[int]) -> float:
    return sum([1 / log2(rank + 1) for rank in ranks])


@cache
def _ideal_gain(gold: int) -> float:
    return _gain(range(1, gold + 1))


def ndcg(outcome: ListOutcome) -> float:
    return _gain(outcome.hits) / _ideal_gain(outcome.gold)


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    measure: Callable[[ListOutcome], float]


def _of_sets(
    name: str, label: str, sizes: Callable[[ListOutcome], tuple[int, int, int]]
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


def measure(guesses: Sequence[str], answer: AnswerKey) -> list[float]:
    """In the order of `METRICS`. The answer must not be empty."""
    outcome = ListOutcome.of(guesses, answer)
    return [metric.measure(outcome) for metric in METRICS.values()]


def f1_at(cutoff: int, guesses: Sequence[str], answer: AnswerKey) -> float:
    return f1(answer.right(guesses[:cutoff]), cutoff, len(answer))


def _mean_scores(guesses: Sequence[str], answers: Iterable[AnswerKey]) -> list[float]:
    sizes = [(answer.right(guesses), len(guesses), len(answer)) for answer in answers]
    return [fmean(score(*each) for each in sizes) for score in (precision, recall, f1)]


def against_each_other(people: Mapping[str, AnswerKey]) -> dict[str, list[float]]:
    """Each person's scores on one item. People do not rank their phrases, so all of them count."""
    if len(people) < 2:
        return {}
    return {
        name: _mean_scores(
            [target.phrase for target in own.targets],
            (answer for other, answer in people.items() if other != name),
        )
        for name, own in people.items()
    }


def against_each_person(guesses: Sequence[str], people: Mapping[str, AnswerKey]) -> list[float]:
    """A method may guess as many phrases as the people chose on average."""
    return _mean_scores(guesses[: round(fmean(map(len, people.values())))], people.values())
