"""People and methods on one scale: precision, recall and F1 with a single person as the gold."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from evaluation.metrics.matching import Answer
from evaluation.metrics.table import f1, precision, recall


def _mean_scores(guesses: Sequence[str], answers: Iterable[Answer]) -> list[float]:
    sizes = [(answer.right(guesses), len(guesses), len(answer)) for answer in answers]
    return [fmean(score(*each) for each in sizes) for score in (precision, recall, f1)]


def against_each_other(people: Mapping[str, Answer]) -> dict[str, list[float]]:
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


def against_each_person(guesses: Sequence[str], people: Mapping[str, Answer]) -> list[float]:
    """A method may guess as many phrases as the people chose on average."""
    return _mean_scores(guesses[: round(fmean(map(len, people.values())))], people.values())
