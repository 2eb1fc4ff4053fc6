"""What is known of a phrase from outside the document. For English only."""

import numpy as np
from numpy.typing import NDArray

from extraction.ranker.features.context import word_weights
from extraction.ranker.features.layout import Columns, Layout, log_rank
from extraction.ranker.meanings import word_vectors
from extraction.ranker.statistics import Count, Statistics

# The leading components of the first and the last word go to the network as they are.
COMPONENTS = 24


def _rarity(documents: NDArray, statistics: Statistics) -> NDArray:
    """Inverse document frequency, capped so that it does not grow with the corpus."""
    return -np.log(documents / np.float32(statistics.documents) + np.float32(0.001))


def _odds(hits: NDArray, trials: NDArray, usual: float) -> NDArray:
    return np.log((hits + np.float32(2 * usual)) / (trials + 2) / np.float32(usual))


def phrase_record(layout: Layout, statistics: Statistics) -> Columns:
    seen = statistics.phrases.of(layout.candidates.hashes)
    rarity = _rarity(seen[Count.TEXT], statistics)
    tf_idf = layout.counts * rarity
    return {
        "rarity": rarity,
        "unseen": seen[Count.TEXT] == 0,
        "lead_elsewhere": np.log1p(seen[Count.LEAD]),
        "gold_elsewhere": np.log1p(seen[Count.GOLD]),
        "ever_gold": seen[Count.GOLD] > 0,
        "gold_odds": _odds(seen[Count.GOLD], seen[Count.TEXT], 0.02),
        "lead_gold_odds": _odds(seen[Count.LEAD_GOLD], seen[Count.LEAD], 0.1),
        "tf_idf_of_most": np.sqrt(np.maximum(tf_idf, 0) / max(1, tf_idf.max())),
        "tf_idf_rank": log_rank(tf_idf),
    }


def word_record(layout: Layout, statistics: Statistics) -> Columns:
    seen = statistics.words.of(layout.word_hashes)
    rarity = _rarity(seen[Count.TEXT], statistics)
    first, last = layout.slots[0], layout.slots[-1]
    return {
        **layout.summary("word_rarity", rarity),
        **layout.summary("word_gold_odds", _odds(seen[Count.LEAD_GOLD], seen[Count.LEAD], 0.25)),
        "word_gold_elsewhere": layout.mean(_odds(seen[Count.GOLD], seen[Count.TEXT], 0.1)),
        "opens_gold": _odds(seen[Count.FIRST], seen[Count.LEAD], 0.1)[first],
        "closes_gold": _odds(seen[Count.LAST], seen[Count.LEAD], 0.1)[last],
        **word_weights(layout, np.maximum(rarity, 0)),
        **_meaning(layout, np.maximum(rarity, 0)),
    }


def _meaning(layout: Layout, rarity: NDArray) -> Columns:
    """How near the phrase is, in meaning, to the title, the lead and the whole text."""
    document, content = layout.document, layout.document.is_content
    vectors = word_vectors(layout.tokens, layout.word_spellings, layout.word_hashes)
    phrases = vectors.take(layout.slots[0], axis=0)
    for slot, filled in zip(layout.slots[1:], layout.filled[1:], strict=True):
        longer = np.flatnonzero(filled)
        phrases[longer] += vectors.take(slot[longer], axis=0)
    sizes = np.sqrt(np.einsum("ij,ij->i", phrases, phrases)) + np.float32(1e-6)
    columns: Columns = {"has_meaning": layout.mean(np.asarray(vectors.any(axis=1)))}
    ends = {"title": document.title_end, "lead": layout.lead_end, "text": len(layout.tokens)}
    for name, end in ends.items():
        centre = (layout.count_words(end, content[:end]) * (rarity + 1)) @ vectors
        centre /= np.linalg.norm(centre) or 1
        columns[f"near_{name}"] = phrases @ centre / sizes
    columns["near_text_rank"] = log_rank(np.asarray(columns["near_text"]))
    columns |= layout.summary("word_near_text", vectors @ centre)
    for name, slot in (("first", layout.slots[0]), ("last", layout.slots[-1])):
        leading = vectors[slot, :COMPONENTS].T
        columns |= {f"{name}_meaning_{number}": row for number, row in enumerate(leading)}
    return columns
