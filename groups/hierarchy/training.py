"""From a collection, and perhaps a hierarchy file, to the model behind sScore and hScore.

Word vectors are trained on the collection by word2vec, or are the user's own. The network
learns from labelled pairs of phrases, of which whole branches, or whole documents, are held
out.
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, islice, takewhile
from pathlib import Path

import numpy as np

from common.errors import InputError
from extraction.ranker.analysis import Analysis
from extraction.text.keys import phrase_key
from extraction.vectors.word_vectors import WordVectors, read_vectors
from groups.hierarchy.model import Examples, HierarchyModel, HierarchyReport, Pair, phrase_vectors
from groups.hierarchy.taxonomy import Taxonomy
from groups.peers.member import LEADING
from groups.peers.summary import Summary, summarise
from groups.peers.tally import BREAK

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
        vectors = _own_vectors(vectors_file, keys, sample.language)
    else:
        vectors = train_word2vec(sample.texts, seed, lambda done: progress(VECTORS_DONE * done))
    if not network:
        return HierarchyModel(vectors)
    pairs = taxonomy_pairs(taxonomy, seed) if taxonomy else collection_pairs(sample.phrases, seed)
    usable, training, held_out = examples_of(pairs, vectors, sample.language)
    if not all(len(set(examples.is_child)) == 2 for examples in (training, held_out)):
        raise InputError(_too_few(len(usable), len(pairs), from_file=taxonomy is not None))

    from groups.hierarchy.dbn import area_under_curve, train_dbn

    trained = train_dbn(
        training,
        held_out,
        seed,
        progress=lambda done: progress(VECTORS_DONE + (1 - VECTORS_DONE) * done),
    )
    auc = area_under_curve(trained.network.log_odds(held_out.pairs), held_out.is_child)
    report = HierarchyReport(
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


def _too_few(usable: int, pairs: int, from_file: bool) -> str:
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


DIMENSIONS = 200
WINDOW = 8
LARGEST_VOCABULARY = 30_000
FEWEST_WORDS = 50
FREQUENT_WORD_SHARE = 3e-4
# A small collection is read more often, and keeps the words that it uses only once.
WORDS_TO_READ = 3_000_000
MOST_EPOCHS = 15
SMALL_COLLECTION = 50_000
# gensim ignores the rest of a longer text.
LONGEST_TEXT = 10_000


def train_word2vec(
    texts: Sequence[Sequence[str]],
    seed: int = 0,
    progress: Callable[[float], object] = lambda _: None,
) -> WordVectors:
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    class Reporter(CallbackAny2Vec):
        done = 0

        def on_epoch_end(self, model: Word2Vec) -> None:
            self.done += 1
            progress(self.done / model.epochs)

    words = sum(map(len, texts))
    if words < FEWEST_WORDS:
        raise InputError(f"the collection is too small for word vectors: {words} words in all")
    model = Word2Vec(
        list(_pieces(texts)),
        vector_size=DIMENSIONS,
        window=WINDOW,
        sg=1,  # Skip-gram: on a few thousand abstracts CBOW leaves rare words nearly alike.
        sample=FREQUENT_WORD_SHARE,
        min_count=1 if words < SMALL_COLLECTION else 2,
        max_final_vocab=LARGEST_VOCABULARY,
        epochs=min(MOST_EPOCHS, max(1, WORDS_TO_READ // words)),
        seed=seed,
        callbacks=[Reporter()],
        workers=1,  # More would make the result depend on thread timing.
    )
    return WordVectors(model.wv.index_to_key, model.wv.vectors)


def _pieces(texts: Iterable[Sequence[str]]) -> Iterator[Sequence[str]]:
    for text in texts:
        yield from (text[at : at + LONGEST_TEXT] for at in range(0, len(text), LONGEST_TEXT))


@dataclass(frozen=True)
class SpellingsOf(Container[str]):
    keys: set[str]
    language: str

    def __contains__(self, word: object) -> bool:
        return word in self.keys or phrase_key(str(word), self.language) in self.keys


def _own_vectors(path: Path | str, keys: set[str], language: str) -> WordVectors:
    """The file's vectors for these word keys. A key takes its own word's, or else a plural's."""
    found = read_vectors(path, SpellingsOf(keys, language))
    rows = {phrase_key(word, language): row for word, row in reversed(found.rows.items())}
    rows |= {word: row for word, row in found.rows.items() if word in keys}
    if not rows:
        raise InputError(f"{Path(path).name} has no vector for any word of the collection")
    return WordVectors(list(rows), found.matrix[list(rows.values())])


FOLDS = 5
MOST_POSITIVES = 10_000
# Enough draws to find the negatives in a small hierarchy, where many draws are related or repeated.
DRAWS_PER_NEGATIVE = 20
PAIRS_PER_DOCUMENT = 12
TITLES_OF_A_TOPIC = 3
PARENTS_PER_DOCUMENT = 3

Phrases = tuple[Sequence[str], Sequence[str]]
"""A document's title phrases and its description phrases, each best first."""


def taxonomy_pairs(taxonomy: Taxonomy, seed: int = 0, fold: int = 0) -> list[Pair]:
    """Ancestor over descendant, and as many pairs of unrelated topics."""
    chance = random.Random(seed)
    branches = taxonomy.branches(FOLDS)
    with_children = {branches[p] for parents in taxonomy.parents for p in parents}
    names = sorted(branch for branch in with_children if branch is not None)
    chance.shuffle(names)
    held_out = set(names[fold::FOLDS])
    pairs: list[Pair] = []
    for side in (False, True):
        topics = [topic for topic, branch in enumerate(branches) if (branch in held_out) == side]
        chance.shuffle(topics)
        most = MOST_POSITIVES // FOLDS if side else MOST_POSITIVES
        related = list(islice(_related_topics(taxonomy, topics), most))
        unrelated = islice(_unrelated_topics(taxonomy, topics, len(related), chance), len(related))
        pairs += [
            Pair(taxonomy.labels[parent], taxonomy.labels[child], is_child, side)
            for is_child, links in ((True, related), (False, unrelated))
            for parent, child in links
        ]
    return _distinct(pairs)


def _related_topics(taxonomy: Taxonomy, topics: list[int]) -> Iterator[tuple[int, int]]:
    among = set(topics)
    for child in topics:
        yield from ((parent, child) for parent in sorted(taxonomy.ancestors(child) & among))


def _unrelated_topics(
    taxonomy: Taxonomy, topics: list[int], wanted: int, chance: random.Random
) -> Iterator[tuple[int, int]]:
    drawn = set()
    for _ in range(wanted * DRAWS_PER_NEGATIVE):
        first, second = chance.sample(topics, 2)
        if (first, second) not in drawn and first not in taxonomy.ancestors(second):
            drawn.add((first, second))
            yield first, second


def collection_pairs(documents: Sequence[Phrases], seed: int = 0) -> list[Pair]:
    """From each document's title phrases and description phrases, as in the paper.

    A title phrase is the parent of a description phrase; two description phrases are unrelated.
    """
    chance = random.Random(seed)
    usable = _with_topics([(title, rest) for title, rest in documents if title and len(rest) > 1])
    chance.shuffle(usable)
    each = min(PAIRS_PER_DOCUMENT, max(2, MOST_POSITIVES // max(1, len(usable))))
    pairs = []
    for number, (title, rest) in enumerate(usable[: MOST_POSITIVES // each]):
        held_out = number % FOLDS == 1
        for _ in range(each):
            sibling, child = chance.sample(rest, 2)
            pairs.append(Pair(chance.choice(title), child, True, held_out))
            pairs.append(Pair(sibling, child, False, held_out))
    return _distinct(pairs)


def _with_topics(documents: list[Phrases]) -> list[Phrases]:
    """Keeps the title phrases that recur: one that names a single work is nobody's parent.

    In a small collection few recur, and then all are kept.
    """
    keys = {phrase: phrase_key(phrase) for title, _ in documents for phrase in title}
    titles = Counter(keys[phrase] for title, _ in documents for phrase in title)
    found: list[Phrases] = []
    for title, rest in documents:
        if topics := [phrase for phrase in title if titles[keys[phrase]] >= TITLES_OF_A_TOPIC]:
            found.append((topics[:PARENTS_PER_DOCUMENT], rest))
    return found if 2 * len(found) > len(documents) else documents


def _distinct(pairs: list[Pair]) -> list[Pair]:
    """One of each pair, so that none is both learned and held out. No phrase is its own child."""
    found: dict[tuple[str, str], Pair] = {}
    for pair in sorted(pairs, key=lambda pair: (pair.held_out, not pair.is_child)):
        found.setdefault((phrase_key(pair.parent), phrase_key(pair.child)), pair)
    return [pair for (parent, child), pair in found.items() if parent != child]
