"""Adapting the ranker to a collection's gold, and judging the result by cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from numpy.typing import NDArray

from corpus.readers.record import Record
from evaluation.learning.examples import Example, hashes_of
from evaluation.learning.fitting import fit_correction
from evaluation.learning.judging import (
    CUTOFFS,
    FEWEST_ITEMS,
    FOLDS,
    Trial,
    folds_of,
    judge,
    too_few,
    training_sets,
)
from evaluation.metrics.matching import Answer, Gold
from extraction.engine.document import Document
from extraction.methods import Settings
from extraction.ranker.adaptation import Adapted, Evidence, marks_of
from extraction.ranker.listing import list_keyphrases
from extraction.ranker.scoring import chances_of


def adapt_ranker(
    records: Sequence[Record],
    golds: Sequence[Gold],
    current: Callable[[Document], list[str]],
    settings: Settings,
    progress: Callable[[float], object] = lambda fraction: None,
) -> tuple[Trial, Adapted | None]:
    """`current` is the method to beat. There is a model only if it was beaten."""

    def document_of(record: Record) -> Document:
        return Document(record, settings.language, settings.stop_phrases)

    def best(document: Document, chances: NDArray) -> list[str]:
        listed = list_keyphrases(document, chances, replace(settings, top=max(CUTOFFS)))
        return [keyphrase.phrase for keyphrase in listed]

    marks = [marks_of(document_of(record)) for record in records]
    texts = [mark[0] for mark in marks]
    if len(set(texts)) < FEWEST_ITEMS:
        return too_few(len(set(texts))), None
    folds, ever_gold, examples = folds_of(texts, settings.seed), hashes_of(golds), []
    for record, gold in zip(records, golds, strict=True):
        examples.append(Example.of(document_of(record), gold, ever_gold))
        progress(len(examples) / len(records) / 3)

    corrections = []
    for fold in range(FOLDS):
        chosen = training_sets(folds, fold, settings.seed)
        corrections.append([fit_correction([examples[n] for n in each]) for each in chosen])
        progress((1 + len(corrections) / FOLDS) / 3)

    # Examples are samples, so each document is analysed again, and listed just as a run would.
    in_use, stages = [], []
    for record, fold in zip(records, folds, strict=True):
        evidence = Evidence.of(document := document_of(record))
        chances = [chances_of(evidence.logits), *(c.chances(evidence) for c in corrections[fold])]
        stages.append([best(document, each) for each in chances])
        in_use.append(current(document))
        progress((2 + len(stages) / len(records)) / 3)

    trial = judge(in_use, list(zip(*stages, strict=True)), [Answer.of(gold) for gold in golds])
    if not trial.is_better:
        return trial, None
    known = {mark: fold for own, fold in zip(marks, folds, strict=True) for mark in own}
    return trial, Adapted([*(each[-1] for each in corrections), fit_correction(examples)], known)
