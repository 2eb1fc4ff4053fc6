"""Fits a correction: logistic regression that stays at the shipped ranker until gold moves it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evaluation.learning.examples import Example, remember
from extraction.ranker.adaptation import Correction, main_effects
from extraction.ranker.scoring import chances_of

# The precision of each weight's Gaussian prior, around zero.
MAIN_PENALTY = 10.0
FEATURE_PENALTY = 500.0
MOST_STEPS = 30
TOLERANCE = 1e-3


def fit_correction(examples: Sequence[Example]) -> Correction:
    memory = remember(
        np.concatenate([example.memory.hashes for example in examples]),
        np.concatenate([example.memory.tallies[:-1] for example in examples]),
    )
    blocks = []
    for example in examples:
        # A new document will not find its own gold in the memory, so neither may this one.
        hashes = example.evidence.hashes
        elsewhere = (memory.recall(hashes) - example.memory.recall(hashes)).clip(min=0)
        effects = main_effects(example.evidence, elsewhere)
        blocks.append(np.hstack((effects, example.evidence.features)))
    rows = np.concatenate(blocks)
    penalties = np.full(rows.shape[1], FEATURE_PENALTY)
    penalties[: effects.shape[1]] = MAIN_PENALTY
    weights = logistic_regression(
        rows,
        offsets=np.concatenate([example.evidence.logits for example in examples]),
        labels=np.concatenate([example.is_gold for example in examples]),
        weights=np.concatenate([example.weights for example in examples]),
        penalties=penalties,
    )
    return Correction(memory, weights)


def logistic_regression(
    rows: NDArray, offsets: NDArray, labels: NDArray, weights: NDArray, penalties: NDArray
) -> NDArray[np.float32]:
    """Newton's method, with the step halved until it lowers the loss."""

    def loss(coefficients: NDArray) -> float:
        logits = (offsets + rows @ coefficients).astype(np.float64)
        errors = np.logaddexp(0, np.where(labels, -logits, logits))
        return float(weights @ errors + penalties @ coefficients**2 / 2)

    found = np.zeros(rows.shape[1], np.float32)
    for _ in range(MOST_STEPS):
        chances = chances_of(offsets + rows @ found)
        slope = (weights * (chances - labels)) @ rows + penalties * found
        scaled = rows * np.sqrt(weights * chances * (1 - chances))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalties), slope).astype(np.float32)
        before = loss(found)
        while np.abs(step).max() >= TOLERANCE and loss(found - step) > before:
            step /= 2
        found -= step
        if np.abs(step).max() < TOLERANCE:
            break
    return found
