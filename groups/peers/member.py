"""A member: a course with its one description, or a person with all of their papers.

Its candidate phrases are the shortlists of its documents, merged. `best_first` and `apart` turn
their scores into a list that reads well.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from extraction.text.keys import phrase_key
from extraction.text.stemmers import root
from groups.peers.summary import TRAITS, Summary
from groups.peers.tally import Tally, key_hashes

MOST_CANDIDATES = 200
# The paper's methods choose among a few dozen phrases a member.
LEADING = 40


def usual_spelling(spellings: Iterable[str]) -> str:
    """The commonest; of equally common ones, that with fewest capitals."""
    counts = Counter(spellings)
    return min(counts, key=lambda each: (-counts[each], sum(map(str.isupper, each)), each))


@dataclass(frozen=True, eq=False)
class MemberCandidates:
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
    def of(cls, summaries: Sequence[Summary], uses: Tally) -> "MemberCandidates":
        hashes = np.concatenate([np.empty(0, np.uint64), *(each.hashes for each in summaries)])
        traits = np.concatenate(
            [np.empty((0, len(TRAITS)), np.float16), *(each.traits for each in summaries)]
        )
        mentions, bounds = _grouped_mentions(hashes, traits[:, 0].astype(np.float32))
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


def _grouped_mentions(hashes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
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


Id = int | str


class DocumentUse(NamedTuple):
    document: Id
    count: int  # type: ignore[assignment]
    span: tuple[int, int] | None
    """The first occurrence; None where the phrase is not among that document's main ones."""


@dataclass(frozen=True, eq=False)
class Member:
    id: Id
    documents: Mapping[Id, Summary]
    token: object = field(default_factory=object, init=False, repr=False)
    """Stands for this object in a cache, which must not keep its summaries alive."""

    @cached_property
    def summaries(self) -> dict[Id, Summary]:
        """The documents that have any candidate. Their order breaks ties, so 99 precedes 100."""
        return {
            name: self.documents[name]
            for name in sorted(self.documents)
            if self.documents[name].keys
        }

    @property
    def has_text(self) -> bool:
        return bool(self.summaries)

    @cached_property
    def uses(self) -> Tally:
        """For every phrase, the member's documents that use it and its occurrences in them."""
        tallies = [summary.uses.with_presence() for summary in self.summaries.values()]
        return tallies[0] if len(tallies) == 1 else Tally.sum(tallies, columns=2)

    @cached_property
    def size(self) -> int:
        return int(self.uses.counts[:, 1].sum())

    @cached_property
    def candidates(self) -> MemberCandidates:
        return MemberCandidates.of(list(self.summaries.values()), self.uses)

    @property
    def language(self) -> str:
        languages = [summary.language for summary in self.summaries.values()]
        return max(sorted(set(languages)), key=languages.count, default="en")

    def occurrences(self, keys: Sequence[str]) -> np.ndarray:
        return self.uses.lookup(key_hashes(keys))[:, 1]

    def evidence(self, keys: Sequence[str]) -> list[tuple[DocumentUse, ...]]:
        """For each key the documents that use it, first those that are most about it."""
        hashes = key_hashes(keys)
        found: list[list[tuple[float, int, DocumentUse]]] = [[] for _ in keys]
        for document, summary in self.summaries.items():
            for place, count in enumerate(summary.uses.lookup(hashes)[:, 0].tolist()):
                if count:
                    score, span = summary.mention(keys[place])
                    found[place].append((-score, -count, DocumentUse(document, count, span)))
        return [tuple(row[2] for row in sorted(rows, key=lambda row: row[:2])) for rows in found]


def hidden_keys(member: Member, hidden: Iterable[str]) -> set[str]:
    return {phrase_key(phrase, member.language) for phrase in hidden}


def best_first(member: Member, scores: np.ndarray, hidden: Iterable[str]) -> list[int]:
    barred, keys = hidden_keys(member, hidden), member.candidates.keys
    order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
    return [row for row in order.tolist() if keys[row] not in barred]


def apart(order: Iterable[int], keys: Sequence[str], acronyms: Mapping[str, str]) -> Iterator[int]:
    """The rows whose phrase is not a variant, a part or an extension of an earlier one."""
    kept_wholes: set[str] = set()
    kept_parts: set[str] = set()
    for row in order:
        spelt_out = " ".join(
            acronyms.get(word, word) for word in acronyms.get(keys[row], keys[row]).split()
        )
        wholes, pieces = _guises(keys[row], spelt_out)
        if wholes.isdisjoint(kept_parts) and pieces.isdisjoint(kept_wholes):
            kept_wholes |= wholes
            kept_parts |= pieces
            yield row


def overlaps(first: str, second: str, acronyms: Mapping[str, str]) -> bool:
    return len(list(apart(range(2), (first, second), acronyms))) == 1


@lru_cache(maxsize=2**14)
def _guises(*keys: str) -> tuple[frozenset[str], frozenset[str]]:
    """The forms of the whole phrase, and those together with the forms of its parts.

    Spaces are dropped, for "data set" and "dataset". Roots in any order make one form of
    "investing" and "investment", or of "service quality" and "quality of service".
    """
    roots = {
        " ".join(sorted(root(word, "en") for word in key.split() if word != "of")) + " "
        for key in keys
    }
    wholes = frozenset(roots | {key.replace(" ", "") for key in keys})
    pieces = [part for key in keys for part in (*parts(key), *_contractions(key))]
    return wholes, wholes | {piece.replace(" ", "") for piece in pieces}


def _contractions(key: str) -> Iterator[str]:
    """For "recurrent neural network": "rnn" and "recurrent network"."""
    words = key.split()
    if len(words) > 1:
        yield "".join(word[0] for word in words)
    yield from (" ".join(words[:at] + words[at + 1 :]) for at in range(1, len(words) - 1))
