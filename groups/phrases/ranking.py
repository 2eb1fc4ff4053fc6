"""A member's phrases among its peers: the one entry to every method, and its result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from common.batches import in_batches
from common.errors import InputError
from groups.methods.base import Background, Standing, standings_among
from groups.methods.table import METHODS, GroupSettings
from groups.peers.counts import Peers
from groups.peers.member import DocumentUse, Id, Member, apart, best_first


@dataclass(frozen=True)
class RankedPhrase:
    key: str
    phrase: str
    score: float
    peers_using: int
    peer_count: int
    evidence: tuple[DocumentUse, ...]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"evidence": [each._asdict() for each in self.evidence]}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "RankedPhrase":
        evidence = tuple(
            DocumentUse(each["document"], each["count"], each["span"] and tuple(each["span"]))
            for each in stored["evidence"]
        )
        return replace(cls(**stored), evidence=evidence)


@dataclass(frozen=True)
class Ranking:
    member: Id
    keyphrases: list[RankedPhrase]
    shared: list[RankedPhrase]
    """Central to the member, and common among its peers."""
    notice: str
    provenance: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {
            "keyphrases": [phrase.to_dict() for phrase in self.keyphrases],
            "shared": [phrase.to_dict() for phrase in self.shared],
        }


DEFAULTS = GroupSettings()
MEMBERS_AT_ONCE = 100
SHARED_PHRASES = 10
# Less central than this, a phrase that the peers also use is just a common word.
LEAST_SHARED_CENTRALITY = 0.04
NO_TEXT = "There is no text to take phrases from, or none in a supported language."
NOTHING_APART = "No phrase sets this member apart from these peers."


def rank_member(
    member: Member, peers: Peers, background: Background, settings: GroupSettings = DEFAULTS
) -> Ranking:
    return rank_group([member], background, settings, peers)[0]


def rank_group(
    members: Sequence[Member],
    background: Background,
    settings: GroupSettings = DEFAULTS,
    peers: Peers | None = None,
) -> list[Ranking]:
    """Each member against `peers`, which by default are the members themselves."""
    peers = Peers.of(members) if peers is None else peers
    provenance = provenance_of(background, settings)
    return [
        _ranking_of(standing, scores, settings, provenance)
        for standing, scores in scored(members, peers, background, settings)
    ]


def scored(
    members: Sequence[Member], peers: Peers, background: Background, settings: GroupSettings
) -> Iterator[tuple[Standing, np.ndarray]]:
    method, hierarchy = METHODS[settings.method], background.hierarchy
    if not members or not all(map(peers.count_without, members)):
        raise InputError("there are no peers to compare with: a group needs two members with text")
    if method.needs and (hierarchy is None or getattr(hierarchy, method.needs) is None):
        raise InputError(
            f"{method.label} needs the collection's {method.needs} to be trained first"
        )
    for batch in in_batches(members, MEMBERS_AT_ONCE):
        standings = standings_among(peers, batch, background)
        yield from zip(
            standings, method.module.score(standings, peers, background, settings), strict=True
        )


def provenance_of(background: Background, settings: GroupSettings) -> dict[str, Any]:
    method = METHODS[settings.method]
    # The contrast model chooses the shared phrases, whatever the method.
    versions = [method.module.VERSION, background.contrast_model.version]
    if method.needs and background.hierarchy:
        versions.append(background.hierarchy.version)
    return {
        "method": method.name,
        "settings": settings.to_dict(),
        "model_version": "-".join(versions),
        "seed": settings.seed,
    }


def _ranking_of(
    standing: Standing, scores: np.ndarray, settings: GroupSettings, provenance: dict[str, Any]
) -> Ranking:
    member = standing.member
    listed = selected(ranked(member, scores, settings), settings)
    is_shared = ~standing.is_rare & (standing.centrality >= LEAST_SHARED_CENTRALITY)
    is_shared[listed] = False
    order = best_first(member, np.where(is_shared, standing.centrality, -np.inf), settings.hidden)
    shared = list(
        islice(apart(order, member.candidates.keys, member.candidates.acronyms), SHARED_PHRASES)
    )
    notice = "" if np.isfinite(scores).any() else NOTHING_APART if member.has_text else NO_TEXT
    return Ranking(
        member.id,
        phrases_at(listed, standing, scores),
        phrases_at(shared, standing, standing.centrality),
        notice,
        provenance,
    )


def ranked(member: Member, scores: np.ndarray, settings: GroupSettings) -> Iterable[int]:
    order = best_first(member, scores, settings.hidden)
    return (
        apart(order, member.candidates.keys, member.candidates.acronyms)
        if METHODS[settings.method].distinct
        else order
    )


def selected(rows: Iterable[int], settings: GroupSettings) -> list[int]:
    # Only the other selections need to know how long the whole list is.
    enough = settings.top if settings.top and settings.selection == "top" else None
    found = list(islice(rows, enough))
    return found[settings.part_of(len(found))]


def phrases_at(rows: list[int], standing: Standing, scores: np.ndarray) -> list[RankedPhrase]:
    candidates = standing.member.candidates
    keys = [candidates.keys[row] for row in rows]
    return [
        RankedPhrase(
            key,
            candidates.phrase(row),
            float(scores[row]),
            int(standing.peers_using[row]),
            standing.peer_count,
            evidence,
        )
        for row, key, evidence in zip(rows, keys, standing.member.evidence(keys), strict=True)
    ]
