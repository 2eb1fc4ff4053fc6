"""The three comparisons.

- `compare`: one member among several sets of peers. Which phrases rise, fall, appear and vanish?
- `fit_of`: a member in one group, such as a course in a programme. What does it add, and repeat?
- `gaps_between`: two groups, such as two programmes. What does each cover that the other lacks?
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from common.caches import Cache
from common.charts import Slope, slope_chart
from common.errors import InputError
from extraction.recipes import recipe_of
from extraction.text.keys import phrase_key
from groups.corrections import corrections_in, reworded
from groups.evidence import MOST_SOURCES, ShownPhrase, reasons_among, with_evidence
from groups.members import Scope, load_members, marks_of
from groups.methods.table import DEFAULT_METHOD, GroupSettings
from groups.peer_sets import PeerSet, nearest_members, sample_ids
from groups.peers.member import Member, apart, usual_spelling
from groups.phrases.ranking import RankedPhrase, Ranking
from groups.phrases.themes import overlap
from groups.rankings import (
    STORED_PHRASES,
    default_settings,
    rank_loaded,
    ranking_recipe,
    rankings_among,
)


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

    def entry(self, column: int) -> "ShiftEntry":
        changes = [self.change(column), "vanishes" if self.vanishes_after(column) else ""]
        others = self.places[:column] + self.places[column + 1 :]
        return ShiftEntry(self.phrase, [*filter(None, changes)], self.usage(column), others)


class ShiftEntry(NamedTuple):
    phrase: ShownPhrase
    changes: list[str]
    usage: str
    elsewhere: list[Place]


class ShiftColumn(NamedTuple):
    peers: PeerSet
    peer_count: int
    entries: list[ShiftEntry]
    ranking: Ranking


@dataclass(frozen=True)
class Comparison:
    member: Any
    peer_sets: Sequence[PeerSet]
    peer_counts: list[int]
    rankings: list[Ranking]
    shifts: list[Shift]

    @property
    def columns(self) -> list[ShiftColumn]:
        return [
            ShiftColumn(peers, self.peer_counts[at], self.entries(at), self.rankings[at])
            for at, peers in enumerate(self.peer_sets)
        ]

    def entries(self, column: int) -> list[ShiftEntry]:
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
        _places_among(loaded, peers, ranking, list(phrases), settings)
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


def _places_among(
    member: Member, peers: PeerSet, ranking: Ranking, keys: list[str], settings: GroupSettings
) -> list[Place]:
    ranks = {phrase.key: place for place, phrase in enumerate(ranking.keyphrases, 1)}
    using, count = peers.peers.using(keys, without=member)
    reasons = reasons_among(member, peers, [key for key in keys if key not in ranks], settings)
    return [
        Place(peers.label, ranks.get(key), users, count, reasons.get(key, ""))
        for key, users in zip(keys, using.tolist(), strict=True)
    ]


MAIN_PHRASES = 15
OVERLAP_PHRASES = 8
OVERLAPPING = 10


class Overlap(NamedTuple):
    id: int
    label: str
    phrases: list[str]


@dataclass(frozen=True)
class GroupFit:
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


def fit_of(scope: Scope, member: Any, peers: PeerSet) -> GroupFit:
    loaded = load_members(scope, [member.pk])[member.pk]
    count = peer_count(loaded, peers)
    settings = default_settings(scope, DEFAULT_METHOD, MAIN_PHRASES)
    ranking = rank_loaded({member.pk: loaded}, peers, settings)[member.pk]
    only = [phrase for phrase in ranking.keyphrases if not phrase.peers_using]
    shown = with_evidence(scope, [*only, *ranking.shared])
    overlaps = _overlaps_of(loaded, peers, {phrase.key for phrase in ranking.shared})
    notice = "" if loaded.has_text else ranking.notice
    return GroupFit(member, peers, count, shown[: len(only)], shown[len(only) :], overlaps, notice)


def _overlaps_of(member: Member, peers: PeerSet, common: set[str]) -> list[Overlap]:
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


MOST_MEMBERS_COMPARED = 300
LACKING_PHRASES = 15
MainPhrases = Mapping[str, tuple[RankedPhrase, ...]]

_main_phrases = Cache[MainPhrases](8)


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
        if len(peers.peers) < 2:
            raise InputError(
                f"“{peers.label}” needs two members with text. For one, use “Within a group”."
            )
    ours, theirs = lacking_in(second, first), lacking_in(first, second)
    shown = with_evidence(first.scope, ours + theirs)
    sides = [Side(first, second, shown[: len(ours)]), Side(second, first, shown[len(ours) :])]
    return Gaps(sides, len(first.peers.ids & second.peers.ids))


def _main_phrases_of(peers: PeerSet) -> MainPhrases:
    """By key, each phrase that is in some member's lists, as each of those members has it."""
    scope, ids = peers.scope, sample_ids(peers, MOST_MEMBERS_COMPARED)
    settings = default_settings(scope, DEFAULT_METHOD, STORED_PHRASES)

    def gather() -> MainPhrases:
        found = defaultdict(list)
        for ranking in rankings_among(peers, ids, settings, roughly=True).values():
            for phrase in (*ranking.keyphrases, *ranking.shared):
                found[phrase.key].append(phrase)
        return MappingProxyType({key: tuple(phrases) for key, phrases in found.items()})

    corrections = [
        (pk, row.phrase, row.wording, row.pinned, row.hidden)
        for pk, own in corrections_in(scope, ids).items()
        for row in own.rows
    ]
    marks = sorted(marks_of(scope, ids).items())
    version = recipe_of(ranking_recipe(peers, settings), peers.counts_recipe, marks, corrections)
    return _main_phrases.get(peers.slot, gather, version)


def lacking_in(other: PeerSet, peers: PeerSet) -> list[RankedPhrase]:
    """What these cover and no member of `other` uses, not even one that belongs to both."""
    found = _main_phrases_of(peers)
    keys = list(found)
    using, count = peers.peers.using(keys)
    totals = np.array([sum(phrase.score for phrase in found[key]) for key in keys])
    scores = totals * np.sqrt(using) * (other.peers.using(keys)[0] == 0)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist()
    return [
        _joined(found[keys[row]], float(scores[row]), int(using[row]), count)
        for row in islice(apart(order, keys, {}), LACKING_PHRASES)
    ]


def _joined(phrases: Sequence[RankedPhrase], score: float, using: int, count: int) -> RankedPhrase:
    """With the most telling document of each member, from those to whom it matters most."""
    best = sorted(phrases, key=lambda phrase: -phrase.score)
    evidence = dict.fromkeys(each for phrase in best for each in phrase.evidence[:1])
    spelling = usual_spelling(phrase.phrase for phrase in phrases)
    return RankedPhrase(best[0].key, spelling, score, using, count, tuple(evidence)[:MOST_SOURCES])
