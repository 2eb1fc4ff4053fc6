"""What RVA and its baselines share: the part of a document that they read, the graph of its nouns
and adjectives, and the way from the scores of words to a list of phrases.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from extraction.arrays import range_sums
from extraction.graph import Graph, window_graph
from extraction.methods.base import Keyphrase
from extraction.methods.settings import Settings
from extraction.text.candidates import Candidates
from extraction.text.document import ParsedDocument
from extraction.text.tokens import Flags, Indexes

# A stub such as "Abstract" or "N/A" is not a summary.
SHORTEST_ABSTRACT = 5
LONGEST_ABSTRACT = 300
OPENING_WORDS = 100


def summary_end(document: ParsedDocument) -> int:
    """The token after the title and abstract; without an abstract, after the opening sentences."""
    start, tokens = document.abstract_end, document.tokens
    if start - document.title_end >= SHORTEST_ABSTRACT:
        return start
    if len(tokens) - start <= LONGEST_ABSTRACT:
        return len(tokens)
    sentences = tokens.sentences[start : start + LONGEST_ABSTRACT]
    return start + int(np.searchsorted(sentences, sentences[OPENING_WORDS - 1], side="right"))


def scope_end(document: ParsedDocument, settings: Settings) -> int:
    return summary_end(document) if settings.scope == "abstract" else len(document.tokens)


def counts_in_scope(document: ParsedDocument, settings: Settings) -> Indexes:
    candidates = document.candidates
    return candidates.count(candidates.stops <= scope_end(document, settings))


def noun_runs(document: ParsedDocument, end: int) -> Flags:
    """The occurrences that graph methods rank: whole runs of nouns and adjectives before `end`."""
    candidates = document.candidates
    connectors = range_sums(document.roles.connector, candidates.starts, candidates.stops)
    return candidates.whole & (connectors == 0) & (candidates.stops <= end)


def _auto_count(document: ParsedDocument) -> int:
    """The RVA paper's rule: a third of the distinct words of the title and abstract."""
    return max(1, len(set(document.tokens.words[: summary_end(document)])) // 3)


def summed(candidates: Candidates, token_scores: NDArray, counted: Flags) -> NDArray:
    """The sum over a candidate's words, at the best of its `counted` occurrences; else -inf."""
    sums = range_sums(token_scores, candidates.starts[counted], candidates.stops[counted])
    scores = np.full(len(candidates), -np.inf)
    np.maximum.at(scores, candidates.owners[counted], sums)
    # Rounded, so that the same words tie wherever they stand in the running sum.
    return scores.round(9)


def best(
    document: ParsedDocument, candidates: Candidates, scores: NDArray, settings: Settings
) -> list[Keyphrase]:
    """The candidates with the highest finite scores. Of equals, the earlier comes first."""
    order = np.argsort(-scores, kind="stable")
    chosen = order[np.isfinite(scores[order])][: settings.limit(_auto_count(document))]
    return [
        Keyphrase(candidates.phrase(i), candidates.key(i), float(scores[i]), candidates.spans(i))
        for i in chosen.tolist()
    ]


@dataclass(frozen=True)
class WordGraph:
    document: ParsedDocument
    end: int
    places: Indexes
    """The content tokens before `end`."""
    nodes: Indexes
    """The node of each of those: one for each word key."""
    graph: Graph

    @classmethod
    def of(cls, document: ParsedDocument, end: int, window: int) -> Self:
        tokens = document.tokens
        places = np.flatnonzero(document.is_content[:end])
        numbers: dict[str, int] = {}
        keys = (tokens.word_keys[place] for place in places.tolist())
        nodes = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
        sequence = np.full(end, -1)
        sequence[places] = nodes
        return cls(document, end, places, nodes, window_graph(sequence, len(numbers), window))

    def phrase_scores(self, node_scores: NDArray) -> NDArray:
        """A candidate that stands as a whole noun phrase scores the sum of its words."""
        token_scores = np.zeros(len(self.document.tokens))
        token_scores[self.places] = node_scores[self.nodes]
        return summed(self.document.candidates, token_scores, noun_runs(self.document, self.end))
