"""Learning a correction of the ranker from a collection's gold, judged by cross-validation.

The correction is a logistic regression that stays at the shipped ranker until gold moves it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corpus.readers.record import Record
from evaluation.learners.trials import (
    CUTOFFS,
    FEWEST_ITEMS,
    FOLDS,
    Trial,
    folds_of,
    judge,
    too_few,
    training_sets,
)
from evaluation.metrics.matching import AnswerKey, GoldPhrases
from extraction.methods import Settings
from extraction.methods.ranker import list_keyphrases
from extraction.ranker.adaptation import (
    TALLIES,
    Adapted,
    CorrectionInputs,
    Memory,
    RankerCorrection,
    main_effects,
    marks_of,
)
from extraction.ranker.labels import gold_flags
from extraction.ranker.scores import ScoredDocument, chances_of
from extraction.text.document import ParsedDocument
from extraction.text.hashes import Hashes, hash_keys
from extraction.text.keys import phrase_key

LIKELY = 0.01
MOST_FREQUENT = 40
# A paper has thousands of candidates that stand no chance. This many speak for them all.
UNLIKELY_KEPT = 60

# The precision of each weight's Gaussian prior, around zero.
MAIN_PENALTY = 10.0
FEATURE_PENALTY = 500.0
MOST_STEPS = 30
TOLERANCE = 1e-3


def keys_of(gold: GoldPhrases) -> list[str]:
    return sorted({phrase_key(phrase, gold.language) for each in gold.phrases for phrase in each})


def _hashes_of(golds: Iterable[GoldPhrases]) -> Hashes:
    return np.unique(hash_keys([key for gold in golds for key in keys_of(gold)])[0])


def remember(hashes: Hashes, tallies: NDArray) -> Memory:
    """Add up the tallies of equal hashes."""
    distinct, places = np.unique(hashes, return_inverse=True)
    sums = np.zeros((len(distinct) + 1, len(TALLIES)), np.float32)
    np.add.at(sums, places, tallies)
    return Memory(distinct, sums)


@dataclass(frozen=True)
class GoldExample:
    inputs: CorrectionInputs
    is_gold: NDArray
    weights: NDArray
    memory: Memory
    """What this document alone adds to the collection's memory."""

    @classmethod
    def of(cls, document: ParsedDocument, gold: GoldPhrases, ever_gold: Hashes) -> Self:
        """`ever_gold` only decides which rows are kept rather than sampled."""
        whole = CorrectionInputs.of(document)
        phrases = [phrase for variants in gold.phrases for phrase in variants]
        is_gold = gold_flags(document, Record(keyphrases=phrases, gold_stems=gold.stems))
        is_known = np.isin(whole.hashes[:, 0], ever_gold)
        weights = _sample(whole, is_gold | is_known)
        kept = weights > 0
        rows = {name: column[kept] for name, column in vars(whole).items()}
        inputs = CorrectionInputs(**rows | {"features": rows["features"].astype(np.float16)})
        memory = _memory_of(whole, gold, is_gold, is_known)
        return cls(inputs, is_gold[kept], weights[kept], memory)


def _sample(inputs: CorrectionInputs, wanted: NDArray) -> NDArray:
    """How many candidates each stands for: 0 if it is left out."""
    kept = wanted | (chances_of(inputs.logits) >= LIKELY)
    kept[np.argsort(-inputs.counts, kind="stable")[:MOST_FREQUENT]] = True
    rest = np.flatnonzero(~kept)
    step = 1 + len(rest) // UNLIKELY_KEPT
    weights = kept.astype(np.float32)
    weights[rest[step // 2 :: step]] = step
    return weights


def _memory_of(
    inputs: CorrectionInputs, gold: GoldPhrases, is_gold: NDArray, is_known: NDArray
) -> Memory:
    phrases, chances, keys = inputs.hashes[:, 0], chances_of(inputs.logits), keys_of(gold)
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


def _fit_correction(examples: Sequence[GoldExample]) -> RankerCorrection:
    memory = remember(
        np.concatenate([example.memory.hashes for example in examples]),
        np.concatenate([example.memory.tallies[:-1] for example in examples]),
    )
    blocks = []
    for example in examples:
        # A new document will not find its own gold in the memory, so neither may this one.
        hashes = example.inputs.hashes
        elsewhere = (memory.recall(hashes) - example.memory.recall(hashes)).clip(min=0)
        effects = main_effects(example.inputs, elsewhere)
        blocks.append(np.hstack((effects, example.inputs.features)))
    rows = np.concatenate(blocks)
    penalties = np.full(rows.shape[1], FEATURE_PENALTY)
    penalties[: effects.shape[1]] = MAIN_PENALTY
    weights = logistic_regression(
        rows,
        offsets=np.concatenate([example.inputs.logits for example in examples]),
        labels=np.concatenate([example.is_gold for example in examples]),
        weights=np.concatenate([example.weights for example in examples]),
        penalties=penalties,
    )
    return RankerCorrection(memory, weights)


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


def learn_ranker(
    records: Sequence[Record],
    golds: Sequence[GoldPhrases],
    current: Callable[[ParsedDocument], list[str]],
    settings: Settings,
    progress: Callable[[float], object] = lambda fraction: None,
) -> tuple[Trial, Adapted | None]:
    """`current` is the method to beat. There is a model only if it was beaten."""

    def document_of(record: Record) -> ParsedDocument:
        return ScoredDocument(record, settings.language, settings.stop_phrases)

    def best(document: ParsedDocument, chances: NDArray) -> list[str]:
        listed = list_keyphrases(document, chances, replace(settings, top=max(CUTOFFS)))
        return [keyphrase.phrase for keyphrase in listed]

    marks = [marks_of(document_of(record)) for record in records]
    texts = [mark[0] for mark in marks]
    if len(set(texts)) < FEWEST_ITEMS:
        return too_few(len(set(texts))), None
    folds, ever_gold, examples = folds_of(texts, settings.seed), _hashes_of(golds), []
    for record, gold in zip(records, golds, strict=True):
        examples.append(GoldExample.of(document_of(record), gold, ever_gold))
        progress(len(examples) / len(records) / 3)

    corrections = []
    for fold in range(FOLDS):
        chosen = training_sets(folds, fold, settings.seed)
        corrections.append([_fit_correction([examples[n] for n in each]) for each in chosen])
        progress((1 + len(corrections) / FOLDS) / 3)

    # Examples are samples, so each document is analysed again, and listed just as a run would.
    in_use, stages = [], []
    for record, fold in zip(records, folds, strict=True):
        inputs = CorrectionInputs.of(document := document_of(record))
        chances = [chances_of(inputs.logits), *(c.chances(inputs) for c in corrections[fold])]
        stages.append([best(document, each) for each in chances])
        in_use.append(current(document))
        progress((2 + len(stages) / len(records)) / 3)

    trial = judge(in_use, list(zip(*stages, strict=True)), [AnswerKey.of(gold) for gold in golds])
    if not trial.is_better:
        return trial, None
    known = {mark: fold for own, fold in zip(marks, folds, strict=True) for mark in own}
    return trial, Adapted([*(each[-1] for each in corrections), _fit_correction(examples)], known)
