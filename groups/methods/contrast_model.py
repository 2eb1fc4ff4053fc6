"""The learned half of `contrast`: how likely each candidate is to name what its member is about.

Boosted trees of one depth, kept as arrays so that predicting needs only numpy, read numbers
that neither name a phrase nor depend on the peers. Rules add what readers expect of a list, and
what authors' keywords do not show.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from common.packing import pack, unpack
from corpus.readers.record import Record
from extraction.ranker.shipped import fingerprints
from groups.hierarchy.model import sigmoid
from groups.peers.counts import PARTS, SUMMED_TRAITS, CollectionStatistics, summed_traits
from groups.peers.member import Member, MemberCandidates
from groups.peers.summary import TRAITS
from groups.peers.tally import key_hashes

SHIPPED = Path(__file__).parent / "contrast.model"
SHIPPED_FINGERPRINTS = SHIPPED.with_name("contrast_fingerprints.npy")
DEPTH = 4
SPLITS = 2**DEPTH - 1
ROWS_AT_ONCE = 256


class Forest(NamedTuple):
    """A row a tree. Node i's children are 2i + 1 and, above its threshold, 2i + 2."""

    features: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray

    @classmethod
    def of_lightgbm(cls, model: dict[str, Any]) -> "Forest":
        """From `Booster.dump_model()`. A leaf above the full depth fills all those under it."""
        trees = model["tree_info"]
        shape = len(trees), SPLITS
        forest = cls(
            np.zeros(shape, np.int16),
            np.zeros(shape, np.float32),
            np.zeros((len(trees), SPLITS + 1), np.float32),
        )
        for number, tree in enumerate(trees):
            nodes = [tree["tree_structure"]]
            for place in range(SPLITS):
                node = nodes[place]
                forest.features[number, place] = node.get("split_feature", 0)
                forest.thresholds[number, place] = node.get("threshold", 0)
                nodes += [node.get("left_child", node), node.get("right_child", node)]
            forest.leaves[number] = [node["leaf_value"] for node in nodes[SPLITS:]]
        return forest

    def followed_by(self, other: "Forest") -> "Forest":
        return Forest(*map(np.concatenate, zip(self, other, strict=True)))

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        parts = [
            self._log_odds(rows[at : at + ROWS_AT_ONCE]) for at in range(0, len(rows), ROWS_AT_ONCE)
        ]
        return np.concatenate([np.empty(0), *parts])

    def _log_odds(self, rows: np.ndarray) -> np.ndarray:
        # Testing every split at once is quicker in numpy than following one path for each row.
        above = np.ascontiguousarray(rows.T)[self.features.T] > self.thresholds.T[:, :, None]
        above = above.view(np.uint8)
        # From the lowest level up, each node takes the number of the leaf that its rows reach.
        reached = np.arange(SPLITS + 1, dtype=np.uint8)[:, None, None]
        for level in reversed(range(DEPTH)):
            left, right = reached[::2], reached[1::2]
            reached = left + (right - left) * above[2**level - 1 : 2 ** (level + 1) - 1]
        starts = np.arange(0, self.leaves.size, SPLITS + 1)[:, None]
        return self.leaves.take(starts + reached[0]).sum(0, dtype=np.float64)


@dataclass(frozen=True, eq=False)
class ContrastModel:
    features: tuple[str, ...]
    forest: Forest

    def centralities(
        self, members: Sequence[Member], statistics: CollectionStatistics
    ) -> list[np.ndarray]:
        if not members:
            return []
        described = [columns_of(member, statistics) for member in members]
        columns = {
            name: np.concatenate([each[name] for each in described]) for name in described[0]
        }
        chances = sigmoid(self.forest.log_odds(as_rows(columns, self.features)))
        ends = np.cumsum([len(member.candidates) for member in members])
        return np.split(chances * _weights_of(columns), ends[:-1])

    @cached_property
    def version(self) -> str:
        return blake2b(self.to_bytes(), digest_size=6).hexdigest()

    def to_bytes(self) -> bytes:
        return pack(self.features, self.forest)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "ContrastModel":
        features, arrays = unpack(data)
        return cls(tuple(features), Forest(*arrays))


@cache
def shipped_model() -> ContrastModel:
    return ContrastModel.from_bytes(SHIPPED.read_bytes())


def was_fitted_on(record: Record) -> bool:
    """Whether the shipped model learned from this document's labels."""
    return not _learned().isdisjoint(fingerprints(record))


@cache
def _learned() -> frozenset[int]:
    return frozenset(np.load(SHIPPED_FINGERPRINTS).tolist())


Columns = dict[str, np.ndarray]
LEADING_RANKS = 5


def columns_of(member: Member, statistics: CollectionStatistics) -> Columns:
    candidates = member.candidates
    best = candidates.traits[candidates.bounds[:-1]]
    return (
        dict(zip(TRAITS, best.T, strict=True))
        | _recurrence(member)
        | _elsewhere(member, statistics)
        | _words_elsewhere(candidates, statistics)
        | _nesting(candidates)
    )


def as_rows(columns: Columns, features: Sequence[str]) -> np.ndarray:
    return np.array([columns[name] for name in features], np.float32).T


def _recurrence(member: Member) -> Columns:
    """Across the member's own documents."""
    candidates = member.candidates
    summed, mentions = candidates.total("score"), np.diff(candidates.bounds)
    return {
        "member_documents": np.full(len(candidates), len(member.summaries)),
        "documents": candidates.documents,
        "document_share": candidates.documents / max(1, len(member.summaries)),
        "member_rank": np.arange(len(candidates)),
        "score_sum": summed,
        "score_of_most": summed / summed.max(initial=1e-6),
        "score_mean": summed / candidates.documents,
        "score_beyond_best": summed - candidates.best_scores,
        "titles": candidates.total("in_title"),
        "leading": candidates.sums(candidates.traits[:, TRAITS.index("rank")] < LEADING_RANKS),
        "whole_mean": candidates.total("whole") / mentions,
        "adjective_mean": candidates.total("last_adjective") / mentions,
        "sound_mean": candidates.total("sound") / mentions,
        "words": np.array([key.count(" ") + 1 for key in candidates.keys], int),
    }


def _elsewhere(member: Member, statistics: CollectionStatistics) -> Columns:
    """In the rest of the collection: a term there is often in titles, and often stands whole."""
    candidates = member.candidates
    own = np.column_stack((candidates.documents, candidates.occurrences))
    documents, occurrences = np.maximum(0, statistics.uses.lookup(candidates.hashes) - own).T
    summed = statistics.traits.lookup(candidates.hashes) - candidates.sums(
        summed_traits(candidates.traits)
    )
    shortlists, *traits = np.maximum(0, summed).T
    others = max(1, statistics.documents - len(member.summaries))
    return {
        "collection": np.full(len(candidates), others),
        "documents_elsewhere": documents,
        "share_elsewhere": documents / others,
        "repeats_elsewhere": (occurrences + 1) / (documents + 1),
        "shortlisted_elsewhere": (shortlists + 1) / (documents + 2),
        "titles_elsewhere": traits[1] / PARTS / others,
        "lift": candidates.documents / max(1, len(member.summaries)) * others / (documents + 1),
        **{
            f"{name}_elsewhere": sums / PARTS / (documents + 2)
            for name, sums in zip(SUMMED_TRAITS, traits, strict=True)
        },
    }


def _words_elsewhere(candidates: MemberCandidates, statistics: CollectionStatistics) -> Columns:
    phrases = [key.split() for key in candidates.keys]
    hashes = key_hashes(word for words in phrases for word in (words[0], words[-1]))
    documents = statistics.documents_using(hashes)
    shares = documents / max(1, statistics.documents)
    titles = statistics.total("in_title", hashes) / (documents + 2)
    rarer = np.minimum(documents[::2], documents[1::2])
    return {
        "first_word_share": shares[::2],
        "last_word_share": shares[1::2],
        "first_word_titles": titles[::2],
        "last_word_titles": titles[1::2],
        "cohesion": statistics.documents_using(candidates.hashes) / (rarer + 1),
    }


def _nesting(candidates: MemberCandidates) -> Columns:
    """Against the member's candidates that hold the phrase, and those that it holds."""
    longer, shorter = candidates.nested
    summed = candidates.total("score") + 1e-6
    columns: Columns = {}
    for side, own, other in (("longer", shorter, longer), ("shorter", longer, shorter)):
        for name, values in (("score", summed), ("count", candidates.occurrences)):
            most = np.zeros(len(candidates))
            np.maximum.at(most, own, values[other].astype(float))
            columns[f"{side}_{name}"] = most / values
    return columns


# A theme gains until it weighs as much as this many papers about it.
FULL_RECURRENCE = 4
RECURRENCE_POWER = 0.5
COINAGE_WEIGHT = 0.5


def _weights_of(columns: Columns) -> np.ndarray:
    """A factor from 0 to 1 for each candidate's centrality."""
    return ~(_is_adjective(columns) | _is_fragment(columns)) * _recurrence_weights(columns)


def _is_named(columns: Columns) -> np.ndarray:
    """Written with capitals: "English", "ZorbNet"."""
    return (columns["last_capitalised"] >= 0.5) | (columns["first_acronym"] >= 0.5)


def _is_adjective(columns: Columns) -> np.ndarray:
    return (
        (columns["adjective_mean"] > 0.5)
        & (columns["plural"] == 0)
        & ~_is_named(columns)
        & (columns["whole_in_title"] == 0)
    )


def _is_fragment(columns: Columns) -> np.ndarray:
    """It hardly stands by itself, in the member's text or elsewhere."""
    is_inside = (columns["whole_mean"] < 0.25) & (columns["whole_elsewhere"] < 0.1)
    is_unknown_run = (columns["words"] > 1) & (columns["gold_odds"] <= 0)
    return is_inside & ((columns["closes"] == 0) | is_unknown_run)


def _recurrence_weights(columns: Columns) -> np.ndarray:
    most = np.minimum(FULL_RECURRENCE, columns["member_documents"])
    papers = columns["score_sum"] / np.maximum(1e-6, columns["score"].astype(float))
    is_one_off = (columns["documents"] == 1) & (columns["documents_elsewhere"] == 0)
    is_coinage = (most > 1) & is_one_off & _is_named(columns)
    return (papers.clip(1, most) / most) ** RECURRENCE_POWER * np.where(
        is_coinage, COINAGE_WEIGHT, 1
    )
