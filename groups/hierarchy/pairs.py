"""Labelled pairs of phrases for the DBN. Whole branches, or whole documents, are held out."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from extraction.text.keys import phrase_key
from groups.hierarchy.report import Pair
from groups.hierarchy.taxonomy import Taxonomy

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
        related = list(islice(related_topics(taxonomy, topics), most))
        unrelated = islice(unrelated_topics(taxonomy, topics, len(related), chance), len(related))
        pairs += [
            Pair(taxonomy.labels[parent], taxonomy.labels[child], is_child, side)
            for is_child, links in ((True, related), (False, unrelated))
            for parent, child in links
        ]
    return distinct(pairs)


def related_topics(taxonomy: Taxonomy, topics: list[int]) -> Iterator[tuple[int, int]]:
    among = set(topics)
    for child in topics:
        yield from ((parent, child) for parent in sorted(taxonomy.ancestors(child) & among))


def unrelated_topics(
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
    usable = with_topics([(title, rest) for title, rest in documents if title and len(rest) > 1])
    chance.shuffle(usable)
    each = min(PAIRS_PER_DOCUMENT, max(2, MOST_POSITIVES // max(1, len(usable))))
    pairs = []
    for number, (title, rest) in enumerate(usable[: MOST_POSITIVES // each]):
        held_out = number % FOLDS == 1
        for _ in range(each):
            sibling, child = chance.sample(rest, 2)
            pairs.append(Pair(chance.choice(title), child, True, held_out))
            pairs.append(Pair(sibling, child, False, held_out))
    return distinct(pairs)


def with_topics(documents: list[Phrases]) -> list[Phrases]:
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


def distinct(pairs: list[Pair]) -> list[Pair]:
    """One of each pair, so that none is both learned and held out. No phrase is its own child."""
    found: dict[tuple[str, str], Pair] = {}
    for pair in sorted(pairs, key=lambda pair: (pair.held_out, not pair.is_child)):
        found.setdefault((phrase_key(pair.parent), phrase_key(pair.child)), pair)
    return [pair for (parent, child), pair in found.items() if parent != child]
