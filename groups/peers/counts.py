"""What many members say, counted once and stored, so that any member can be set against it.

`CollectionStatistics` are of the whole collection, whatever the group, and `Peers` of one set
of members. `PeerIndex` holds members as TF-IDF vectors, by term, to find the nearest at once.
Each can be `amended` for a few members that have changed, at a cost that depends on those alone.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

import numpy as np

from common.packing import pack, unpack
from extraction.vectors.word_vectors import unit
from groups.peers.member import Id, Member, apart
from groups.peers.summary import TRAITS, Summary
from groups.peers.tally import AmendedTally, RunningTally, Tally, key_hashes

# Fractions are added up as whole numbers of this many parts.
PARTS = 100
SUMMED_TRAITS = ("score", "in_title", "whole")


@dataclass(frozen=True, eq=False)
class CollectionStatistics:
    documents: int
    occurrences: int
    uses: Tally | AmendedTally
    """Documents and occurrences. Phrases of one document, which are most, are not kept."""
    traits: Tally | AmendedTally
    """Over the documents that shortlist a phrase: their number, and the `SUMMED_TRAITS`."""

    @classmethod
    def of(cls, summaries: Iterable[Summary]) -> "CollectionStatistics":
        return cls.unpruned(summaries).pruned()

    @classmethod
    def unpruned(cls, summaries: Iterable[Summary]) -> "CollectionStatistics":
        """With the phrases of one document too."""
        documents, traits = 0, RunningTally(1 + len(SUMMED_TRAITS))
        uses = RunningTally(2)
        for summary in summaries:
            if summary.keys:
                documents += 1
                uses.add(summary.uses.with_presence())
                traits.add(Tally(summary.hashes, summed_traits(summary.traits)))
        return cls(documents, uses.total().column_sum(1), uses.total(), traits.total())

    def pruned(self) -> "CollectionStatistics":
        return replace(self, uses=repeated(self.uses), traits=repeated(self.traits))

    def amendment(
        self, gone: Iterable[Summary], come: Iterable[Summary]
    ) -> tuple["CollectionStatistics", "CollectionStatistics"]:
        """What to remove from the pruned statistics, and to add. These must be unpruned.

        A second document can bring a pruned phrase back, so the rows are replaced whole.
        """
        old, new = self.unpruned(gone), self.unpruned(come)
        uses = changed_rows(self.uses, old.uses.merged(), new.uses.merged())
        traits = changed_rows(self.traits, old.traits.merged(), new.traits.merged())
        return (
            replace(old, uses=uses[0], traits=traits[0]).pruned(),
            replace(new, uses=uses[1], traits=traits[1]).pruned(),
        )

    def amended(
        self, removed: "CollectionStatistics", added: "CollectionStatistics"
    ) -> "CollectionStatistics":
        return CollectionStatistics(
            self.documents - removed.documents + added.documents,
            self.occurrences - removed.occurrences + added.occurrences,
            AmendedTally(self.uses, removed.uses.merged(), added.uses.merged()),
            AmendedTally(self.traits, removed.traits.merged(), added.traits.merged()),
        )

    def documents_using(self, hashes: np.ndarray) -> np.ndarray:
        """For phrases of some document, which therefore have at least one."""
        return np.maximum(1, self.uses.lookup(hashes)[:, 0])

    def total(self, trait: str, hashes: np.ndarray) -> np.ndarray:
        """One of the `SUMMED_TRAITS`."""
        return self.traits.lookup(hashes)[:, 1 + SUMMED_TRAITS.index(trait)] / PARTS

    def frequencies(self, hashes: np.ndarray) -> np.ndarray:
        return np.maximum(1, self.uses.lookup(hashes)[:, 1]) / max(1, self.occurrences)

    def to_bytes(self) -> bytes:
        return pack(
            [self.documents, self.occurrences], [*self.uses.merged(), *self.traits.merged()]
        )

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "CollectionStatistics":
        (documents, occurrences), arrays = unpack(data)
        return cls(documents, occurrences, Tally(*arrays[:2]), Tally(*arrays[2:]))


def summed_traits(traits: np.ndarray) -> np.ndarray:
    parts = np.rint(PARTS * traits[:, [TRAITS.index(name) for name in SUMMED_TRAITS]].astype(float))
    return np.column_stack((np.ones(len(traits)), parts)).astype(np.uint32)


def repeated(tally: Tally | AmendedTally) -> Tally:
    hashes, counts = tally.merged()
    rows = counts[:, 0] > 1
    return Tally(hashes[rows], counts[rows])


def changed_rows(whole: Tally | AmendedTally, gone: Tally, come: Tally) -> list[Tally]:
    """The rows of `whole` that a change touches, before it and after."""
    hashes, after = np.union1d(gone.hashes, come.hashes), AmendedTally(whole, gone, come)
    return [Tally(hashes, each.lookup(hashes).astype(np.uint32)) for each in (whole, after)]


LARGEST_POOL = 20_000
# These are next in line, for the places that an amendment frees.
SPARE_POOL = 5_000


@dataclass(frozen=True, eq=False)
class Peers:
    ids: frozenset[Id]
    uses: Tally | AmendedTally
    """For every phrase, the members that use it and its occurrences among them."""
    leading: dict[str, int]
    """Each member's leading candidates, and how many members have each: `pool` and its spares."""

    @classmethod
    def of(cls, members: Iterable[Member]) -> "Peers":
        ids: set[Id] = set()
        pool: Counter[str] = Counter()
        uses = RunningTally(columns=2)
        for member in members:
            if member.has_text and member.id not in ids:
                ids.add(member.id)
                pool.update(member.candidates.leading)
                uses.add(member.uses.with_presence())
        return cls(frozenset(ids), uses.total(), bounded(pool, LARGEST_POOL + SPARE_POOL))

    def amended(self, removed: "Peers", added: "Peers") -> "Peers":
        """A member that has changed is in both: as it was, and as it is."""
        leading = Counter(self.leading) - Counter(removed.leading) + Counter(added.leading)
        uses = AmendedTally(self.uses, removed.uses.merged(), added.uses.merged())
        return Peers(self.ids - removed.ids | added.ids, uses, dict(leading))

    @cached_property
    def pool(self) -> dict[str, int]:
        """The paper's K."""
        return bounded(self.leading, LARGEST_POOL)

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, member_id: Id) -> bool:
        return member_id in self.ids

    @cached_property
    def occurrences(self) -> int:
        return self.uses.column_sum(1)

    @cached_property
    def pool_digest(self) -> bytes:
        return blake2b(pack(self.pool, []), digest_size=16).digest()

    def count_without(self, member: Member | None) -> int:
        return len(self) - (member is not None and member.id in self)

    def size_without(self, member: Member) -> int:
        return max(0, self.occurrences - member.size * (member.id in self))

    def counts(self, hashes: np.ndarray, without: Member | None = None) -> np.ndarray:
        """Two columns: the peers that use each phrase, and its occurrences among them."""
        counts = self.uses.lookup(hashes)
        if without is not None and without.id in self:
            own = without.uses.lookup(hashes)[:, -1]
            counts -= np.column_stack((own > 0, own))
        # The member's documents may have changed since these counts were stored.
        return counts.clip(0, [self.count_without(without), self.occurrences])

    def using(self, keys: Sequence[str], without: Member | None = None) -> tuple[np.ndarray, int]:
        return self.counts(key_hashes(keys), without)[:, 0], self.count_without(without)

    def to_bytes(self) -> bytes:
        return pack({"ids": sorted(self.ids, key=str), "pool": self.leading}, self.uses.merged())

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Peers":
        header, uses = unpack(data)
        return cls(frozenset(header["ids"]), Tally(*uses), header["pool"])


def bounded(pool: dict[str, int], size: int) -> dict[str, int]:
    """The smallest hashes make a fair sample, and the same one in whatever order members come."""
    keys = list(pool)
    if len(keys) > size:
        keys = [keys[row] for row in key_hashes(keys).argsort()[:size]]
    return {key: pool[key] for key in sorted(keys)}


TERMS_PER_MEMBER = 160
PHRASES_IN_COMMON = 5
# Words of the prose count too, but less than the phrases that the member is about.
PLAIN_TERM_WEIGHT = 0.1


class Neighbour(NamedTuple):
    id: Id
    similarity: float
    shared: list[str]


def tf_idf(member: Member, statistics: CollectionStatistics) -> tuple[np.ndarray, np.ndarray]:
    """The hashes of a member's weightiest words and phrases, and their weights at unit length."""
    hashes, counts = member.uses
    documents = statistics.documents_using(hashes)
    # A term of one document alone cannot make two members alike, unless both wrote it.
    weights = (
        (1 + np.log(counts[:, 1]))
        * np.log((1 + statistics.documents) / documents)
        * (documents > 1)
    )
    relevance = np.full(len(hashes), PLAIN_TERM_WEIGHT)
    relevance[hashes.searchsorted(member.candidates.hashes)] += member.candidates.best_scores
    weights *= np.sqrt(relevance)
    rows = np.argsort(-weights, kind="stable")[: min(TERMS_PER_MEMBER, np.count_nonzero(weights))]
    return hashes[rows], unit(weights[rows]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class PeerIndex:
    ids: list[Id]
    terms: np.ndarray
    """Sorted. `owners` (rows of `ids`) and `weights` are parallel to it."""
    owners: np.ndarray
    weights: np.ndarray
    outdated: frozenset[Id] = frozenset()
    """Members that have left or changed since."""
    later: "PeerIndex | None" = None
    """Members that have come or changed since."""

    @classmethod
    def of(cls, members: Iterable[Member], statistics: CollectionStatistics) -> "PeerIndex":
        ids, terms, weights = [], [np.empty(0, np.uint64)], [np.empty(0, np.float32)]
        for member in members:
            if member.has_text:
                ids.append(member.id)
                own_terms, own_weights = tf_idf(member, statistics)
                terms.append(own_terms)
                weights.append(own_weights)
        owners = np.repeat(
            np.arange(len(ids), dtype=np.int32), np.fromiter(map(len, terms[1:]), int)
        )
        all_terms = np.concatenate(terms)
        order = np.argsort(all_terms, kind="stable")
        return cls(ids, all_terms[order], owners[order], np.concatenate(weights)[order])

    def amended(self, removed: "PeerIndex", added: "PeerIndex") -> "PeerIndex":
        """The other members keep the weights that their terms had."""
        return replace(self, outdated=frozenset(removed.ids), later=added)

    def nearest(
        self, member: Member, statistics: CollectionStatistics, count: int = 10
    ) -> list[Neighbour]:
        hashes, weights = tf_idf(member, statistics)
        starts = self.terms.searchsorted(hashes)
        lengths = self.terms.searchsorted(hashes, "right") - starts
        postings = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(
            lengths.sum()
        )
        owners, products = self.owners[postings], self.weights[postings] * weights.repeat(lengths)
        similarities = np.bincount(owners, products, len(self.ids))
        order = np.argsort(-similarities, kind="stable")[: np.count_nonzero(similarities)]
        left_out = self.outdated | {member.id}
        found = [
            Neighbour(
                self.ids[row],
                float(similarities[row]),
                shared_phrases(
                    member, self.terms[postings[owners == row]], products[owners == row]
                ),
            )
            for row in islice((row for row in order if self.ids[row] not in left_out), count)
        ]
        found += self.later.nearest(member, statistics, count) if self.later else []
        return sorted(found, key=lambda each: -each.similarity)[:count]

    def to_bytes(self) -> bytes:
        return pack(self.ids, [self.terms, self.owners, self.weights])

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "PeerIndex":
        ids, (terms, owners, weights) = unpack(data)
        return cls(ids, terms, owners, weights)


def shared_phrases(member: Member, terms: np.ndarray, products: np.ndarray) -> list[str]:
    """The member's candidates that add most to its likeness with a neighbour."""
    candidates = member.candidates
    _, rows, places = np.intersect1d(candidates.hashes, terms, return_indices=True)
    order = rows[np.argsort(-products[places] * candidates.best_scores[rows], kind="stable")]
    kept = islice(apart(order, candidates.keys, candidates.acronyms), PHRASES_IN_COMMON)
    return [candidates.phrase(row) for row in kept]
