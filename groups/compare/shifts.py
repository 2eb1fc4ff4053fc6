"""One member among several sets of peers: which phrases rise, fall, appear and vanish, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from corpus.charts import Slope, slope_chart
from corpus.errors import InputError
from groups.engine.member import Member
from groups.engine.results import Ranking
from groups.methods.settings import GroupSettings
from groups.store.answers import reasons_among
from groups.store.evidence import ShownPhrase, with_evidence
from groups.store.members import load_members
from groups.store.peer_sets import PeerSet
from groups.store.ranking import rank_loaded
from groups.store.scope import Scope


class Place(NamedTuple):
    """How a phrase fares among one set of peers."""

    peers: str
    rank: int | None
    using: int
    count: int  # type: ignore[assignment]
    reason: str

    @property
    def share(self) -> str:
        return f"{self.using:,} of {self.count:,}"


@dataclass(frozen=True)
class Shift:
    phrase: ShownPhrase
    places: list[Place]

    def change(self, column: int) -> str:
        """Since the column before."""
        before, now = self.places[max(0, column - 1)].rank, self.places[column].rank
        if before == now:
            return ""
        if before and now:
            return "rises" if now < before else "falls"
        return "appears" if now else "vanishes"

    def usage(self, column: int) -> str:
        """For instance "3 of 157 here, 41 of 65 there". Of more columns, those it moves between."""
        wheres = {column: "here"}
        if len(self.places) == 2:
            wheres[1 - column] = "there"
        else:
            wheres |= {column - 1: "before"} if self.change(column) else {}
            wheres |= {column + 1: "next"} if self.vanishes_after(column) else {}
        return ", ".join(f"{self.places[at].share} {where}" for at, where in wheres.items())

    def vanishes_after(self, column: int) -> bool:
        return column + 1 < len(self.places) and self.change(column + 1) == "vanishes"

    def entry(self, column: int) -> "Entry":
        changes = [self.change(column), "vanishes" if self.vanishes_after(column) else ""]
        others = self.places[:column] + self.places[column + 1 :]
        return Entry(self.phrase, [*filter(None, changes)], self.usage(column), others)


class Entry(NamedTuple):
    phrase: ShownPhrase
    changes: list[str]
    usage: str
    elsewhere: list[Place]


class Column(NamedTuple):
    peers: PeerSet
    peer_count: int
    entries: list[Entry]
    ranking: Ranking


@dataclass(frozen=True)
class Comparison:
    member: Any
    peer_sets: Sequence[PeerSet]
    peer_counts: list[int]
    rankings: list[Ranking]
    shifts: list[Shift]

    @property
    def columns(self) -> list[Column]:
        return [
            Column(peers, self.peer_counts[at], self.entries(at), self.rankings[at])
            for at, peers in enumerate(self.peer_sets)
        ]

    def entries(self, column: int) -> list[Entry]:
        listed = [shift for shift in self.shifts if shift.places[column].rank]
        listed.sort(key=lambda shift: shift.places[column].rank or 0)
        return [shift.entry(column) for shift in listed]

    @property
    def chart(self) -> str:
        lines = [Slope(s.phrase.phrase, [place.rank for place in s.places]) for s in self.shifts]
        labels = [peers.label for peers in self.peer_sets]
        return slope_chart(f"Phrases of {self.member}, by peers", labels, lines)

    def csv_rows(self) -> Iterator[Sequence[object]]:
        yield "member", "phrase", "peers", "rank", "change", "peers using", "of", "why", "sentence"
        for shift in self.shifts:
            sentence = next(iter(shift.phrase.sentences), "")
            for column, place in enumerate(shift.places):
                found = place.rank or "", shift.change(column), place.using, place.count
                yield (
                    str(self.member),
                    shift.phrase.phrase,
                    place.peers,
                    *found,
                    place.reason,
                    sentence,
                )


def compare(
    scope: Scope, member: Any, peer_sets: Sequence[PeerSet], settings: GroupSettings
) -> Comparison:
    loaded = load_members(scope, [member.pk])[member.pk]
    counts = [peer_count(loaded, peers) for peers in peer_sets]
    rankings = [rank_loaded({member.pk: loaded}, peers, settings)[member.pk] for peers in peer_sets]
    phrases = {phrase.key: phrase for ranking in rankings for phrase in ranking.keyphrases}
    columns = [
        places_among(loaded, peers, ranking, list(phrases), settings)
        for peers, ranking in zip(peer_sets, rankings, strict=True)
    ]
    shown = with_evidence(scope, list(phrases.values()))
    shifts = [Shift(phrase, places) for phrase, *places in zip(shown, *columns, strict=True)]
    return Comparison(member, peer_sets, counts, rankings, shifts)


def peer_count(member: Member, peers: PeerSet) -> int:
    if not (count := peers.peers.count_without(member)):
        raise InputError(
            f"“{peers.label}” has no other member with text, so no peers to compare with."
        )
    return count


def places_among(
    member: Member, peers: PeerSet, ranking: Ranking, keys: list[str], settings: GroupSettings
) -> list[Place]:
    ranks = {phrase.key: place for place, phrase in enumerate(ranking.keyphrases, 1)}
    using, count = peers.peers.using(keys, without=member)
    reasons = reasons_among(member, peers, [key for key in keys if key not in ranks], settings)
    return [
        Place(peers.label, ranks.get(key), users, count, reasons.get(key, ""))
        for key, users in zip(keys, using.tolist(), strict=True)
    ]
