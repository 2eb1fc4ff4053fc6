"""A member in one group, such as a course in a programme: what it adds, and what it repeats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from extraction.text.keys import phrase_key
from groups.compare.shifts import peer_count
from groups.engine.member import Member
from groups.engine.themes import overlap
from groups.methods.table import DEFAULT_METHOD
from groups.store.corrected import corrections_in, reworded
from groups.store.evidence import ShownPhrase, with_evidence
from groups.store.members import load_members
from groups.store.peer_sets import PeerSet, nearest_members
from groups.store.ranking import default_settings, rank_loaded
from groups.store.scope import Scope

MAIN_PHRASES = 15
OVERLAP_PHRASES = 8
OVERLAPPING = 10


class Overlap(NamedTuple):
    id: int
    label: str
    phrases: list[str]


@dataclass(frozen=True)
class Fit:
    member: Any
    peers: PeerSet
    peer_count: int
    only: list[ShownPhrase]
    shared: list[ShownPhrase]
    overlaps: list[Overlap]
    notice: str

    def csv_rows(self) -> Iterator[Sequence[object]]:
        yield (
            "member",
            "group",
            "finding",
            "phrase",
            "peers using",
            "of",
            "other member",
            "sentence",
        )
        names = str(self.member), self.peers.label
        for finding, phrases in (("only here", self.only), ("shared", self.shared)):
            for each in phrases:
                found = each.phrase, each.peers_using, each.peer_count
                yield *names, finding, *found, "", next(iter(each.sentences), "")
        for other in self.overlaps:
            for phrase in other.phrases:
                yield *names, "overlap", phrase, "", "", other.label, ""


def fit_of(scope: Scope, member: Any, peers: PeerSet) -> Fit:
    loaded = load_members(scope, [member.pk])[member.pk]
    count = peer_count(loaded, peers)
    settings = default_settings(scope, DEFAULT_METHOD, MAIN_PHRASES)
    ranking = rank_loaded({member.pk: loaded}, peers, settings)[member.pk]
    only = [phrase for phrase in ranking.keyphrases if not phrase.peers_using]
    shown = with_evidence(scope, [*only, *ranking.shared])
    overlaps = overlaps_of(loaded, peers, {phrase.key for phrase in ranking.shared})
    notice = "" if loaded.has_text else ranking.notice
    return Fit(member, peers, count, shown[: len(only)], shown[len(only) :], overlaps, notice)


def overlaps_of(member: Member, peers: PeerSet, common: set[str]) -> list[Overlap]:
    """A phrase that is common in the group is named only where two members share nothing else."""
    scope, pk = peers.scope, int(member.id)
    nearest = [int(found.id) for found in nearest_members(scope, pk, OVERLAPPING, among=peers)]
    labels, corrections = scope.labels(nearest), corrections_in(scope, [pk, *nearest])
    found, others = [], load_members(scope, nearest)
    # In one batch, the model scores them all in little more time than it takes for one.
    scope.knowledge.background.centralities(list(others.values()))
    for other_id, other in others.items():
        both = overlap(member, other, scope.knowledge.background, OVERLAP_PHRASES)
        telling = [phrase for phrase in both if phrase_key(phrase, member.language) not in common]
        if phrases := reworded(telling or both, corrections.get(pk), corrections.get(other_id)):
            found.append((not telling, Overlap(other_id, labels[other_id], phrases)))
    return [each for _, each in sorted(found, key=lambda pair: pair[0])]
