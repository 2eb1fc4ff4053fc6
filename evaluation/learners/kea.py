"""How well KEA does with a given amount of gold."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from common.errors import InputError
from evaluation.metrics.matching import AnswerKey
from evaluation.metrics.table import f1_at
from extraction.methods import Settings, kea
from extraction.text.document import ParsedDocument

CUTOFF = 10
DRAWS = 50
TESTED_A_DRAW = 10
SETTINGS = Settings(top=CUTOFF)


def mean_f1_of_kea(
    documents: Sequence[ParsedDocument], answers: Sequence[AnswerKey], size: int
) -> float:
    """Each draw learns from `size` documents and is tested on a few of the others."""
    random, scores = np.random.default_rng(size), []
    for _ in range(DRAWS):
        order = random.permutation(len(documents)).tolist()
        trained, tested = order[:size], order[size : size + TESTED_A_DRAW]
        gold = [[target.phrase for target in answers[n].targets] for n in trained]
        try:
            rank = kea.prepare(SETTINGS, kea.fit((documents[n] for n in trained), SETTINGS, gold))
        except InputError:
            scores.append(0.0)  # None of this draw's gold is among its candidates.
            continue
        lists = ([keyphrase.phrase for keyphrase in rank(documents[n])] for n in tested)
        scores.append(
            fmean(f1_at(CUTOFF, own, answers[n]) for n, own in zip(tested, lists, strict=True))
        )
    return fmean(scores)
