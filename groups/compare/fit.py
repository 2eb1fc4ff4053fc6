"""A member in one group, such as a course in a programme: what it adds, and what it repeats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from groups.compare.shifts import peer_count
from groups.engine.member import Member
from groups.engine.results import Phrase
from groups.engine.themes import overlap, what_only
from groups.store.corrected import corrections_in, reworded
from groups.store.evidence import ShownPhrase, with_evidence
from groups.store.members import load_members
from groups.store.peer_sets import PeerSet, nearest_members
from groups.store.ranking import rank
from groups.store.scope import Scope
from groups.store.themes import as_phrase

OWN_PHRASES = 12
OVERLAPPING = 10


class Overlap(NamedTuple):
    id: int
    label: str
    similarity: float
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
    count, ranking = peer_count(loaded, peers), rank(scope, member.pk, peers)
    only = own_phrases(loaded, peers, count)
    shown = with_evidence(scope, [*only, *ranking.shared])
    notice = "" if loaded.has_text else ranking.notice
    found = shown[: len(only)], shown[len(only) :], overlaps_of(loaded, peers)
    return Fit(member, peers, count, *found, notice)


def own_phrases(member: Member, peers: PeerSet, count: int) -> list[Phrase]:
    own = corrections_in(peers.scope, [int(member.id)]).get(int(member.id))
    themes = what_only([member], peers.peers, peers.scope.knowledge.background, OWN_PHRASES)
    return [
        replace(as_phrase(theme, evidence), phrase=wording, peers_using=0, peer_count=count)
        for theme, evidence in zip(themes, member.evidence([t.key for t in themes]), strict=True)
        for wording in reworded([theme.phrase], own)
    ]


def overlaps_of(member: Member, peers: PeerSet) -> list[Overlap]:
    scope, pk = peers.scope, int(member.id)
    nearest = {int(n.id): n for n in nearest_members(scope, pk, OVERLAPPING, among=peers)}
    labels, corrections = scope.labels(nearest), corrections_in(scope, [pk, *nearest])
    found = []
    for other_id, other in load_members(scope, nearest).items():
        phrases = overlap(member, other, scope.knowledge.background)
        if phrases := reworded(phrases, corrections.get(pk), corrections.get(other_id)):
            found.append(Overlap(other_id, labels[other_id], nearest[other_id].similarity, phrases))
    return found
