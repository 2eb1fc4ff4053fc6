"""What a set of members says, counted once and stored, so that any member can be set against it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from groups.engine.member import Id, Member
from groups.engine.packing import pack, unpack
from groups.engine.tally import RunningTally, Tally, key_hashes

LARGEST_POOL = 20_000


@dataclass(frozen=True, eq=False)
class Peers:
    ids: frozenset[Id]
    uses: Tally
    """For every phrase, the members that use it and its occurrences among them."""
    pool: dict[str, int]
    """The paper's K: each member's leading candidates, and how many members have each."""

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
        return cls(frozenset(ids), uses.total(), bounded(pool))

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, member_id: Id) -> bool:
        return member_id in self.ids

    @cached_property
    def occurrences(self) -> int:
        return int(self.uses.counts[:, 1].sum())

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
        return pack({"ids": sorted(self.ids, key=str), "pool": self.pool}, self.uses)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Peers":
        header, uses = unpack(data)
        return cls(frozenset(header["ids"]), Tally(*uses), header["pool"])


def bounded(pool: Counter[str]) -> dict[str, int]:
    """The smallest hashes make a fair sample, and the same one in whatever order members come."""
    keys = list(pool)
    if len(keys) > LARGEST_POOL:
        keys = [keys[row] for row in key_hashes(keys).argsort()[:LARGEST_POOL]]
    return {key: pool[key] for key in sorted(keys)}
