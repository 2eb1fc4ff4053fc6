"""Where in a ranking the gold lies: the protocol of the discriminative keyphrases paper."""

from collections.abc import Sequence

from evaluation.metrics.matching import AnswerKey
from evaluation.metrics.table import f1, f1_at
from groups.methods.table import GroupSettings

LEVELS = ("top", "middle", "bottom")


def f1_of_part(
    ranked: Sequence[str], answer: AnswerKey, size: int, selection: str, window: int = 0
) -> float:
    part = GroupSettings(top=size, selection=selection, window=window).part_of(len(ranked))
    return f1_at(size, ranked[part], answer)


def expected_random_f1(candidates: Sequence[str], answer: AnswerKey, size: int) -> float:
    """The mean F1 of all picks of `size` candidates, worked out exactly."""
    picked = min(size, len(candidates))
    matches = [answer.credits([candidate])[0] for candidate in candidates]
    hits = 0.0
    for number in set(matches) - {None}:
        # A gold phrase with several variants among the candidates is missed only if all are.
        missed = 1.0
        for variant in range(matches.count(number)):
            missed *= max(0, 1 - picked / (len(candidates) - variant))
        hits += 1 - missed
    return f1(hits, size, len(answer))
