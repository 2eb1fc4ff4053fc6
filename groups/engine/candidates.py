"""A member's candidate phrases: the shortlists of its documents, merged."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from groups.engine.summary import Summary
from groups.engine.tally import Tally
from groups.engine.traits import TRAITS

MOST_CANDIDATES = 200
# The paper's methods choose among a few dozen phrases a member.
LEADING = 40


def usual_spelling(spellings: Iterable[str]) -> str:
    """The commonest; of equally common ones, that with fewest capitals."""
    counts = Counter(spellings)
    return min(counts, key=lambda each: (-counts[each], sum(map(str.isupper, each)), each))


@dataclass(frozen=True, eq=False)
class Candidates:
    """Best first by the document ranker's scores, summed over the documents.

    A mention is a candidate in one document's shortlist. Those of candidate `i` are the rows from
    `bounds[i]` up to `bounds[i + 1]` of `traits` and `spellings`, best first.
    """

    keys: list[str]
    hashes: np.ndarray
    documents: np.ndarray
    occurrences: np.ndarray
    acronyms: dict[str, str]
    bounds: np.ndarray
    traits: np.ndarray
    spellings: list[str]

    @classmethod
    def of(cls, summaries: Sequence[Summary], uses: Tally) -> "Candidates":
        hashes = np.concatenate([np.empty(0, np.uint64), *(each.hashes for each in summaries)])
        traits = np.concatenate(
            [np.empty((0, len(TRAITS)), np.float16), *(each.traits for each in summaries)]
        )
        mentions, bounds = grouped_mentions(hashes, traits[:, 0].astype(np.float32))
        keys = [key for summary in summaries for key in summary.keys]
        spellings = [phrase for summary in summaries for phrase in summary.phrases]
        best = mentions[bounds[:-1]]
        documents, occurrences = uses.lookup(hashes[best]).T
        return cls(
            [keys[row] for row in best.tolist()],
            hashes[best],
            documents,
            occurrences,
            {short: long for summary in summaries for short, long in summary.acronyms.items()},
            bounds,
            traits[mentions],
            [spellings[row] for row in mentions.tolist()],
        )

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def leading(self) -> list[str]:
        return self.keys[:LEADING]

    @property
    def best_scores(self) -> np.ndarray:
        return self.traits[self.bounds[:-1], 0].astype(np.float32)

    @cached_property
    def nested(self) -> np.ndarray:
        """Two arrays: candidates that hold another, and the one that each holds."""
        rows = {key: row for row, key in enumerate(self.keys)}
        pairs = [
            (row, rows[part]) for key, row in rows.items() for part in parts(key) if part in rows
        ]
        return np.array(pairs, np.intp).reshape(-1, 2).T

    def total(self, trait: str) -> np.ndarray:
        """Summed over each candidate's mentions."""
        return self.sums(self.traits[:, TRAITS.index(trait)])

    def sums(self, by_mention: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_mention, self.bounds[:-1], dtype=np.float64)

    def phrase(self, row: int) -> str:
        return usual_spelling(self.spellings[self.bounds[row] : self.bounds[row + 1]])


def grouped_mentions(hashes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mentions of the best candidates, candidate by candidate, and where each one's begin."""
    _, firsts, owners = np.unique(hashes, return_index=True, return_inverse=True)
    ranks = np.lexsort((firsts, -np.bincount(owners, scores))).argsort()[owners]
    order = np.lexsort((-scores, ranks))
    bounds = ranks[order].searchsorted(np.arange(min(MOST_CANDIDATES, len(firsts)) + 1))
    return order[: bounds[-1]], bounds


def parts(key: str) -> Iterator[str]:
    words = key.split()
    for length in range(1, len(words)):
        yield from (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
