"""Two groups, such as two programmes: what each covers that the other lacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpus.errors import InputError
from groups.store.evidence import ShownPhrase, with_evidence
from groups.store.peer_sets import PeerSet
from groups.store.themes import lacking_in


class Side(NamedTuple):
    peers: PeerSet
    other: PeerSet
    phrases: list[ShownPhrase]

    @property
    def size(self) -> int:
        return len(self.peers.peers)


@dataclass(frozen=True)
class Gaps:
    sides: list[Side]
    shared_members: int

    def csv_rows(self) -> Iterator[Sequence[object]]:
        yield "covered by", "lacking in", "phrase", "members using", "of", "documents", "sentence"
        for side in self.sides:
            for each in side.phrases:
                found = each.phrase, each.peers_using, each.peer_count
                documents = "; ".join(source.label for source in each.sources)
                sentence = next(iter(each.sentences), "")
                yield side.peers.label, side.other.label, *found, documents, sentence


def gaps_between(first: PeerSet, second: PeerSet) -> Gaps:
    for peers in (first, second):
        if not len(peers.peers):
            raise InputError(f"“{peers.label}” has no member with text.")
    ours, theirs = lacking_in(second, first), lacking_in(first, second)
    shown = with_evidence(first.scope, ours + theirs)
    sides = [Side(first, second, shown[: len(ours)]), Side(second, first, shown[len(ours) :])]
    return Gaps(sides, len(first.peers.ids & second.peers.ids))
