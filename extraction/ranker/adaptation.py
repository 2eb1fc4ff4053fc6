"""The shipped ranker, corrected by what a collection's own gold has taught.

A correction is added to the shipped log-odds. It weighs the shipped features again, and remembers
which phrases the collection's indexers chose, and which they passed over.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

import numpy as np
from numpy.typing import NDArray

from common.errors import InputError
from extraction.arrays import pack, unpack
from extraction.ranker.scores import Matrix, chances_of, score, shipped_model
from extraction.ranker.shipped import VERSION
from extraction.text.document import ParsedDocument
from extraction.text.hashes import Hashes, look_up

# For each phrase: the documents where it was gold, where it was a candidate, where it was both, and
# how often the shipped ranker expected it to be gold. For each word: the gold phrases with it.
TALLIES = ("gold", "seen", "hit", "expected", "in_gold")
SMOOTHING = 0.3


@dataclass(frozen=True)
class CorrectionInputs:
    """What a correction is worked out from. Each array has a row for each candidate."""

    logits: Matrix
    features: NDArray
    counts: NDArray
    lengths: NDArray
    hashes: Hashes
    """Of the phrase, its first word and its last."""

    @classmethod
    def of(cls, document: ParsedDocument) -> Self:
        candidates, scored, network = document.candidates, score(document), shipped_model().network
        features = network.standardise(scored.features)
        words = document.tokens.traits["hash"][document.tokens.ids]
        ends = words[candidates.firsts], words[candidates.firsts + candidates.lengths - 1]
        hashes = np.column_stack((candidates.hashes, *ends))
        return cls(scored.logits, features, candidates.counts, candidates.lengths, hashes)


@dataclass(frozen=True)
class Memory:
    hashes: Hashes
    tallies: Matrix
    """A row for each hash, and a last one of zeros for all others."""

    def recall(self, hashes: Hashes) -> Matrix:
        return self.tallies[look_up(self.hashes, hashes.ravel()).reshape(hashes.shape)]


def main_effects(inputs: CorrectionInputs, recalled: Matrix) -> Matrix:
    """The few columns that even a little gold can weigh."""
    gold, seen, hit, expected, _ = recalled[:, 0].T
    known, single = gold > 0, inputs.lengths == 1
    frequency, logit = np.log(inputs.counts), (inputs.logits + 4) / 2
    first_word, last_word = np.log1p(recalled[:, 1:, -1]).T
    columns = (
        np.ones_like(logit),
        logit,
        frequency,
        single,
        single * logit,
        single * frequency,
        inputs.lengths > 2,
        known,
        known * logit,
        known * frequency,
        np.log1p(gold),
        known * np.log((hit + SMOOTHING) / (seen + 1)),
        np.log((hit + SMOOTHING) / (expected + SMOOTHING)),
        single * last_word,
        ~single * first_word,
        ~single * last_word,
    )
    return np.column_stack(columns).astype(np.float32)


@dataclass(frozen=True)
class RankerCorrection:
    memory: Memory
    weights: Matrix
    """Of the main effects, and then of the shipped features."""

    def chances(self, inputs: CorrectionInputs) -> NDArray:
        effects = main_effects(inputs, self.memory.recall(inputs.hashes))
        main, rest = np.split(self.weights, [effects.shape[1]])
        return chances_of(inputs.logits + effects @ main + inputs.features @ rest)


def marks_of(document: ParsedDocument) -> list[int]:
    """A document is known again by its text or, if that was edited, by its id."""
    names = (f"text {document.text}", f"id {document.id}")
    return [int.from_bytes(blake2b(name.encode(), digest_size=8).digest()) for name in names]


@dataclass(frozen=True)
class Adapted:
    """No document is ranked by a correction that saw its gold, so no ranking gives that away."""

    corrections: Sequence[RankerCorrection]
    """One for each fold, learned from the other folds; and last, one learned from all."""
    folds: dict[int, int]
    """From the marks of each document that was learned from to its fold."""

    def chances(self, document: ParsedDocument) -> NDArray:
        fold = next((self.folds[mark] for mark in marks_of(document) if mark in self.folds), -1)
        return self.corrections[fold].chances(CorrectionInputs.of(document))

    def to_bytes(self) -> bytes:
        arrays = {
            "version": np.array(VERSION),
            "folds": np.array(list(self.folds.items()), np.uint64),
            "weights": np.array([correction.weights for correction in self.corrections]),
        }
        for number, correction in enumerate(self.corrections):
            arrays |= {f"{name}{number}": array for name, array in vars(correction.memory).items()}
        return pack(**arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = unpack(data)
        if arrays["version"] != VERSION:
            raise InputError("This ranker was learned on top of another version. Learn it again.")
        corrections = [
            RankerCorrection(Memory(arrays[f"hashes{number}"], arrays[f"tallies{number}"]), weights)
            for number, weights in enumerate(arrays["weights"])
        ]
        return cls(corrections, dict(arrays["folds"].tolist()))
