"""From the scores of words to a list of phrases: shared by RVA and its baselines."""

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import range_sums
from extraction.engine.candidates import Candidates
from extraction.engine.document import Document
from extraction.methods.results import Keyphrase
from extraction.methods.scope import auto_count
from extraction.methods.settings import Settings
from extraction.text.tokens import Flags


def summed(candidates: Candidates, token_scores: NDArray, counted: Flags) -> NDArray:
    """The sum over a candidate's words, at the best of its `counted` occurrences; else -inf."""
    sums = range_sums(token_scores, candidates.starts[counted], candidates.stops[counted])
    scores = np.full(len(candidates), -np.inf)
    np.maximum.at(scores, candidates.owners[counted], sums)
    # Rounded, so that the same words tie wherever they stand in the running sum.
    return scores.round(9)


def best(
    document: Document, candidates: Candidates, scores: NDArray, settings: Settings
) -> list[Keyphrase]:
    """The candidates with the highest finite scores. Of equals, the earlier comes first."""
    order = np.argsort(-scores, kind="stable")
    chosen = order[np.isfinite(scores[order])][: settings.limit(auto_count(document))]
    return [
        Keyphrase(candidates.phrase(i), candidates.key(i), float(scores[i]), candidates.spans(i))
        for i in chosen.tolist()
    ]
