"""Phrases of several members at once: what unites them, and where two overlap."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from corpus.batches import in_batches
from groups.engine.candidates import usual_spelling
from groups.engine.member import Member
from groups.engine.peers import Peers
from groups.engine.ranking import LEAST_SHARED_CENTRALITY, MEMBERS_AT_ONCE
from groups.engine.selection import apart
from groups.methods.base import Background

# A few hundred members show a group's themes as well as all of them.
MOST_MEMBERS_READ = 500


@dataclass(frozen=True)
class Theme:
    key: str
    phrase: str
    score: float
    members_using: int
    member_count: int


Weigh = Callable[[list[str], np.ndarray], np.ndarray]
"""From keys, and the number of members using each, to a weight for each; 0 leaves a key out."""


def what_unites(
    members: Sequence[Member], background: Background, top: int = 10, peers: Peers | None = None
) -> list[Theme]:
    """`peers` saves counting these same members again."""
    peers = Peers.of(members) if peers is None else peers
    return themes(
        members, peers, background, top, lambda _, using: np.sqrt(np.maximum(0, using - 1))
    )


def overlap(member: Member, other: Member, background: Background, top: int = 5) -> list[str]:
    pair = [member, other]
    found = themes(pair, Peers.of(pair), background, top, lambda _, using: using == 2)
    return [theme.phrase for theme in found]


def themes(
    members: Sequence[Member], peers: Peers, background: Background, top: int, weigh: Weigh
) -> list[Theme]:
    sample = members[:: 1 + len(members) // (MOST_MEMBERS_READ + 1)]
    totals: Counter[str] = Counter()
    holders = defaultdict(list)
    acronyms: dict[str, str] = {}
    for batch in in_batches(sample, MEMBERS_AT_ONCE):
        for member, centrality in zip(batch, background.centralities(batch), strict=True):
            candidates = member.candidates
            acronyms |= candidates.acronyms
            for row in np.flatnonzero(centrality >= LEAST_SHARED_CENTRALITY).tolist():
                totals[candidates.keys[row]] += centrality[row]
                holders[candidates.keys[row]].append(candidates.phrase(row))
    keys = list(totals)
    using, count = peers.using(keys)
    scores = np.array(list(totals.values())) * weigh(keys, using) / max(1, len(sample))
    order = (row for row in np.argsort(-scores, kind="stable") if scores[row] > 0)
    return [
        Theme(
            keys[row],
            usual_spelling(holders[keys[row]]),
            float(scores[row]),
            int(using[row]),
            count,
        )
        for row in islice(apart(order, keys, acronyms), top or None)
    ]
