"""Turns labelled documents into rows for the network."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from corpus.readers.record import Record
from extraction.engine.document import Document
from extraction.ranker.features import as_matrix, describe
from extraction.ranker.features.layout import Layout
from extraction.ranker.statistics import Statistics
from extraction.ranker.training.counting import Tally, add_up, tally
from extraction.ranker.training.labels import gold_flags, near_misses
from extraction.text.tokens import Flags

Corpora = Mapping[str, Sequence[Record]]
FOLDS = 8
# A paper has thousands of phrases that occur once or twice, deep in its body. A few stand for all.
KEPT_OF_UNLIKELY = 0.04
FEW_DOCUMENTS = 200


@dataclass(frozen=True)
class Example:
    """One view of one document."""

    corpus: str
    view: str
    features: NDArray[np.float16]
    is_gold: Flags
    near_misses: NDArray[np.float32]
    weights: NDArray[np.float32]


def tally_of(record: Record) -> Tally:
    document = Document(record, "en")
    is_gold = gold_flags(document, record)
    # Lemmatised gold ("distribute system") would teach spellings that no text has.
    spelt = document.candidates.phrases(np.flatnonzero(is_gold))
    gold = spelt if record.gold_stems else record.keyphrases
    return tally(Layout(document), gold, is_gold)


def examples(corpora: Corpora, tallies: Mapping[str, list[Tally]], seed: int) -> Iterator[Example]:
    """No document sees statistics that hold its own gold."""
    random = np.random.default_rng(seed)
    for fold in range(FOLDS):
        others = [t for kept in tallies.values() for n, t in enumerate(kept) if n % FOLDS != fold]
        statistics = add_up(others)
        for name, records in corpora.items():
            for record in records[fold::FOLDS]:
                for view, shown in _views(record, len(records), random):
                    yield from _example(name, view, shown, statistics, random)
    # A user's texts are seldom from a field that the statistics know as well as their own corpora.
    for name, records in corpora.items():
        statistics = add_up([t for other, kept in tallies.items() if other != name for t in kept])
        for record in records[:FEW_DOCUMENTS]:
            yield from _example(name, "foreign", record, statistics, random)


def _views(
    record: Record, corpus_size: int, random: np.random.Generator
) -> Iterator[tuple[str, Record]]:
    """The document as it is, and now and then as people also bring one."""
    yield "whole", record
    if record.title and random.random() < FEW_DOCUMENTS / corpus_size:
        pasted = record.text if record.body else record.abstract
        yield "pasted", replace(record, title="", abstract="", body=pasted)
    if record.abstract and record.body and random.random() < 3 * FEW_DOCUMENTS / corpus_size:
        yield "abstract", replace(record, body="")
    if random.random() < FEW_DOCUMENTS / corpus_size:
        sentences = (record.abstract or record.body).split(". ")[: random.integers(1, 4)]
        yield "opening", replace(record, title="", abstract="", body=f"{'. '.join(sentences)}.")


def _example(
    corpus: str, view: str, record: Record, statistics: Statistics, random: np.random.Generator
) -> Iterator[Example]:
    document = Document(record, "en")
    candidates, is_gold = document.candidates, gold_flags(document, record)
    if not is_gold.any():
        return
    layout = Layout(document)
    features = as_matrix(describe(layout, statistics).values(), len(candidates))
    likely = is_gold | (candidates.firsts < layout.lead_end)
    likely |= candidates.counts >= np.where(candidates.lengths > 1, 3, 8)
    share = min(1, KEPT_OF_UNLIKELY + 100 / len(candidates))
    kept = likely | (random.random(len(candidates)) < share)
    weights = np.where(likely, 1, 1 / share).astype(np.float32)
    labels = is_gold[kept], near_misses(document, record)[kept]
    yield Example(corpus, view, features[kept].astype(np.float16), *labels, weights[kept])
