"""Learning the contrast model from members whose right phrases are known."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from common.errors import InputError
from extraction.text.keys import phrase_key
from groups.methods.base import RARE_SHARE
from groups.methods.contrast_model import DEPTH, ContrastModel, Forest, as_rows, columns_of
from groups.peers.counts import CollectionStatistics, Peers
from groups.peers.member import Member

TREES = 350
ADDED_TREES = 60
BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.03,
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    # Shallow trees with large leaves, on coarse bins, cannot single out one phrase by its counts.
    "min_data_in_leaf": 200,
    "max_bin": 31,
    "feature_fraction": 0.4,
    "lambda_l2": 20,
    "use_missing": False,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}

# A user's gold is little, and its model is kept only if it wins a cross-validation.
ADAPTING = {"learning_rate": 0.1, "min_data_in_leaf": 30, "lambda_l2": 10}
# More of these can never make a phrase less central.
RISING = {
    "score", "score_sum", "score_of_most", "score_mean", "score_beyond_best", "documents",
    "document_share", "titles", "leading", "in_title", "whole", "whole_mean",
}  # fmt: skip


class Case(NamedTuple):
    member: Member
    statistics: CollectionStatistics
    gold: Collection[str]
    peers: Peers | None = None
    """Those among whom the gold was chosen. What is common among them is left out."""
    weight: float = 1.0


def examples_of(case: Case, features: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    member, candidates = case.member, case.member.candidates
    gold = {phrase_key(phrase, member.language) for phrase in case.gold}
    rows, is_gold = (
        as_rows(columns_of(member, case.statistics), features),
        np.array([key in gold for key in candidates.keys], bool),
    )
    if case.peers is None:
        return rows, is_gold
    using, count = case.peers.using(candidates.keys, without=member)
    telling = is_gold | (using <= RARE_SHARE * count)
    return rows[telling], is_gold[telling]


def fit_contrast(
    cases: Iterable[Case], start: ContrastModel | None = None, seed: int = 0
) -> ContrastModel:
    """With `start`, a few trees are added to it, to correct it rather than to replace it."""
    import lightgbm

    cases = [case for case in cases if case.member.has_text]
    if not cases:
        raise InputError("no member with gold has any text")
    features = start.features if start else tuple(columns_of(cases[0].member, cases[0].statistics))
    examples = [(*examples_of(case, features), case.weight) for case in cases]
    found = [
        (rows, is_gold, np.full(len(rows), weight))
        for rows, is_gold, weight in examples
        if is_gold.any()
    ]
    if not found:
        raise InputError("none of the gold phrases is among its member's candidates")
    rows, labels, weights = map(np.concatenate, zip(*found, strict=True))
    dataset = lightgbm.Dataset(
        rows, labels, weight=weights, init_score=start and start.forest.log_odds(rows)
    )
    chosen = ADAPTING if start else {"monotone_constraints": [int(f in RISING) for f in features]}
    booster = lightgbm.train(
        BOOSTING | chosen | {"seed": seed}, dataset, ADDED_TREES if start else TREES
    )
    forest = Forest.of_lightgbm(booster.dump_model())
    return ContrastModel(features, start.forest.followed_by(forest) if start else forest)
