"""Methods in order of a metric, each compared with the winner."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evaluation.metrics.table import METRICS
from evaluation.statistics.bootstrap import interval, resampled_means
from evaluation.statistics.significance import FEWEST_PAIRS, LEVEL, compare, holm


@dataclass(frozen=True)
class Place:
    method: int
    mean: float
    interval: list[float]
    gap: float
    """How far it is behind the winner."""
    gap_interval: list[float]
    test: str
    normality_p: float | None
    p: float | None
    holm_p: float | None

    @property
    def is_beaten(self) -> bool:
        return self.gap > 0 and self.holm_p is not None and self.holm_p < LEVEL


def leaderboards(scores: NDArray) -> dict[str, list[Place]]:
    """One for each metric, from an array of items by methods by metrics."""
    resampled = resampled_means(scores)
    return {name: _ranked(scores[..., n], resampled[..., n]) for n, name in enumerate(METRICS)}


def leaderboard(scores: NDArray) -> list[Place]:
    """From one metric's array of items by methods."""
    return _ranked(scores, resampled_means(scores))


def _ranked(scores: NDArray, resampled: NDArray) -> list[Place]:
    means = scores.mean(axis=0).round(12)
    order = np.argsort(-means, kind="stable").tolist()
    winner = order[0]
    tests = [compare(scores[:, winner], scores[:, method]) for method in order]
    return [
        Place(
            method,
            float(means[method]),
            interval(resampled[:, method]),
            float(means[winner] - means[method]),
            interval(resampled[:, winner] - resampled[:, method]),
            test.test,
            test.normality_p,
            test.p,
            corrected,
        )
        for method, test, corrected in zip(order, tests, holm([t.p for t in tests]), strict=True)
    ]


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def verdict(places: Sequence[Place], names: Sequence[str], metric: str, items: int) -> str:
    winner, *others = places
    name, label = names[winner.method], METRICS[metric].label
    if not others:
        return f"{name} scores {100 * winner.mean:.1f} by {label}. Add a method to compare it with."
    second = others[0]
    if not second.gap:
        return f"{name} and {names[second.method]} are level by {label}."
    lead = f"{name} leads {names[second.method]} by {100 * second.gap:.1f} points of {label}"
    if items < FEWEST_PAIRS or second.holm_p is None:
        return f"{lead}, but there are too few items to tell whether that is significant."
    evidence = f"{second.test}, {p_text(second.holm_p)} after Holm's correction"
    if not second.is_beaten:
        return f"{lead}, but the lead is not significant ({evidence}): it could be chance."
    if close := [names[place.method] for place in others if not place.is_beaten]:
        return (
            f"{lead}, which is significant ({evidence}). Its lead over {', '.join(close)} is not."
        )
    rest = " So is its lead over every other method." * (len(others) > 1)
    return f"{lead}, which is significant ({evidence}).{rest}"
