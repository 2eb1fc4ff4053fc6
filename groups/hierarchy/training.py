"""From a collection, and perhaps a hierarchy file, to the model behind sScore and hScore."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, takewhile
from pathlib import Path

import numpy as np

from corpus.errors import InputError
from extraction.engine.analysis import Analysis
from extraction.text.keys import phrase_key
from extraction.vectors.word_vectors import WordVectors
from groups.engine.candidates import LEADING
from groups.engine.summary import Summary, summarise
from groups.engine.uses import BREAK
from groups.hierarchy.embeddings import own_vectors, train_word2vec
from groups.hierarchy.model import HierarchyModel, phrase_vectors
from groups.hierarchy.pairs import collection_pairs, taxonomy_pairs
from groups.hierarchy.report import Examples, Pair, Report
from groups.hierarchy.taxonomy import Taxonomy

MOST_WORDS = 6_000_000
# The share of the work that is done when the vectors are ready.
VECTORS_DONE = 0.7


@dataclass
class Sample:
    """As much of a collection as training needs."""

    texts: list[list[str]] = field(default_factory=list)
    phrases: list[tuple[list[str], list[str]]] = field(default_factory=list)
    """Each document's title phrases, and its other phrases."""
    languages: Counter[str] = field(default_factory=Counter)
    words: int = 0

    @classmethod
    def of(cls, analyses: Iterable[Analysis]) -> "Sample":
        sample = cls()
        for analysis in takewhile(lambda _: sample.words < MOST_WORDS, analyses):
            sample.add(analysis, summarise(analysis))
        return sample

    def add(self, analysis: Analysis, summary: Summary) -> None:
        if self.words < MOST_WORDS and summary.keys:
            self.texts.append([sys.intern(w) for w in analysis.key_text.split() if w != BREAK])
            self.phrases.append(summary.by_place(LEADING))
            self.languages[analysis.language] += 1
            self.words += len(self.texts[-1])

    @property
    def language(self) -> str:
        return max(self.languages, key=self.languages.__getitem__, default="en")


def train_hierarchy(
    sample: Sample,
    taxonomy: Taxonomy | None = None,
    vectors_file: Path | str | None = None,
    seed: int = 0,
    network: bool = True,
    progress: Callable[[float], object] = lambda _: None,
) -> HierarchyModel:
    """With `network` off there are only vectors, which is enough for sScore."""
    if vectors_file:
        labels = taxonomy.labels if taxonomy else []
        topics = [phrase_key(label, sample.language).split() for label in labels]
        keys = {word for text in (*sample.texts, *topics) for word in text}
        vectors = own_vectors(vectors_file, keys, sample.language)
    else:
        vectors = train_word2vec(sample.texts, seed, lambda done: progress(VECTORS_DONE * done))
    if not network:
        return HierarchyModel(vectors)
    pairs = taxonomy_pairs(taxonomy, seed) if taxonomy else collection_pairs(sample.phrases, seed)
    usable, training, held_out = examples_of(pairs, vectors, sample.language)
    if not all(len(set(examples.is_child)) == 2 for examples in (training, held_out)):
        raise InputError(too_few(len(usable), len(pairs), from_file=taxonomy is not None))

    from groups.hierarchy.dbn import area_under_curve, train_dbn

    trained = train_dbn(
        training,
        held_out,
        seed,
        progress=lambda done: progress(VECTORS_DONE + (1 - VECTORS_DONE) * done),
    )
    auc = area_under_curve(trained.network.log_odds(held_out.pairs), held_out.is_child)
    report = Report(
        usable, len(pairs) - len(usable), trained.reconstruction_errors, trained.curve, auc, seed
    )
    return HierarchyModel(vectors, trained.network, report)


def examples_of(
    pairs: Sequence[Pair], vectors: WordVectors, language: str = "en"
) -> tuple[list[Pair], Examples, Examples]:
    """The pairs whose phrases both have vectors; those to learn from; those held out."""
    parents = phrase_vectors(vectors, [phrase_key(pair.parent, language) for pair in pairs])
    children = phrase_vectors(vectors, [phrase_key(pair.child, language) for pair in pairs])
    known = np.asarray(parents.any(1) & children.any(1))
    inputs = np.hstack((parents, children))
    is_child = np.array([pair.is_child for pair in pairs], bool)
    held_out = np.array([pair.held_out for pair in pairs], bool)
    training, testing = (
        Examples(inputs[rows], is_child[rows]) for rows in (known & ~held_out, known & held_out)
    )
    return list(compress(pairs, known)), training, testing


def too_few(usable: int, pairs: int, from_file: bool) -> str:
    if not from_file:
        return (
            "the collection is too small to learn a hierarchy from: "
            "it needs several documents with both a title and a description, or a hierarchy file"
        )
    if 2 * usable < pairs:
        return (
            f"the collection has words for only {usable} of the hierarchy's {pairs} pairs of topics"
        )
    return "the hierarchy is too small to learn from: it needs several branches of several topics"
