"""A document with its gold, cut down to what fitting needs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corpus.readers.record import Record
from evaluation.metrics.matching import Gold
from extraction.engine.document import Document
from extraction.engine.hashes import Hashes, hash_keys
from extraction.ranker.adaptation import TALLIES, Evidence, Memory
from extraction.ranker.scoring import chances_of
from extraction.ranker.training.labels import gold_flags
from extraction.text.keys import phrase_key

LIKELY = 0.01
MOST_FREQUENT = 40
# A paper has thousands of candidates that stand no chance. This many speak for them all.
UNLIKELY_KEPT = 60


def keys_of(gold: Gold) -> list[str]:
    return sorted({phrase_key(phrase, gold.language) for each in gold.phrases for phrase in each})


def hashes_of(golds: Iterable[Gold]) -> Hashes:
    return np.unique(hash_keys([key for gold in golds for key in keys_of(gold)])[0])


def remember(hashes: Hashes, tallies: NDArray) -> Memory:
    """Add up the tallies of equal hashes."""
    distinct, places = np.unique(hashes, return_inverse=True)
    sums = np.zeros((len(distinct) + 1, len(TALLIES)), np.float32)
    np.add.at(sums, places, tallies)
    return Memory(distinct, sums)


@dataclass(frozen=True)
class Example:
    evidence: Evidence
    is_gold: NDArray
    weights: NDArray
    memory: Memory
    """What this document alone adds to the collection's memory."""

    @classmethod
    def of(cls, document: Document, gold: Gold, ever_gold: Hashes) -> Self:
        """`ever_gold` only decides which rows are kept rather than sampled."""
        whole = Evidence.of(document)
        phrases = [phrase for variants in gold.phrases for phrase in variants]
        is_gold = gold_flags(document, Record(keyphrases=phrases, gold_stems=gold.stems))
        is_known = np.isin(whole.hashes[:, 0], ever_gold)
        weights = _sample(whole, is_gold | is_known)
        kept = weights > 0
        rows = {name: column[kept] for name, column in vars(whole).items()}
        evidence = Evidence(**rows | {"features": rows["features"].astype(np.float16)})
        memory = _memory_of(whole, gold, is_gold, is_known)
        return cls(evidence, is_gold[kept], weights[kept], memory)


def _sample(evidence: Evidence, wanted: NDArray) -> NDArray:
    """How many candidates each stands for: 0 if it is left out."""
    kept = wanted | (chances_of(evidence.logits) >= LIKELY)
    kept[np.argsort(-evidence.counts, kind="stable")[:MOST_FREQUENT]] = True
    rest = np.flatnonzero(~kept)
    step = 1 + len(rest) // UNLIKELY_KEPT
    weights = kept.astype(np.float32)
    weights[rest[step // 2 :: step]] = step
    return weights


def _memory_of(evidence: Evidence, gold: Gold, is_gold: NDArray, is_known: NDArray) -> Memory:
    phrases, chances, keys = evidence.hashes[:, 0], chances_of(evidence.logits), keys_of(gold)
    likely = chances >= LIKELY
    counted = {
        "gold": np.union1d(hash_keys(keys)[0], phrases[is_gold]),
        "seen": phrases[is_known | is_gold],
        "hit": phrases[is_gold],
        "expected": phrases[likely],
        "in_gold": np.unique(hash_keys([word for key in keys for word in key.split()])[0]),
    }
    columns = np.repeat(range(len(TALLIES)), [len(counted[name]) for name in TALLIES])
    tallies = np.eye(len(TALLIES), dtype=np.float32)[columns]
    tallies[columns == TALLIES.index("expected")] *= chances[likely, None]
    return remember(np.concatenate([counted[name] for name in TALLIES]), tallies)
