"""Two groups, such as two programmes: what each covers that the other lacks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from corpus.errors import InputError
from extraction.runs.recipes import recipe_of
from groups.engine.candidates import usual_spelling
from groups.engine.results import Phrase
from groups.engine.selection import apart
from groups.methods.table import DEFAULT_METHOD
from groups.store.corrected import corrections_in
from groups.store.evidence import MOST_SOURCES, ShownPhrase, with_evidence
from groups.store.listings import STORED_PHRASES, ranking_recipe, rankings_among
from groups.store.members import marks_of
from groups.store.memory import remembered
from groups.store.peer_sets import PeerSet, sample_ids
from groups.store.ranking import default_settings

MOST_MEMBERS_READ = 300
LACKING_PHRASES = 15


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


def main_phrases(peers: PeerSet) -> dict[str, list[Phrase]]:
    """By key, each phrase that is in some member's lists, as each of those members has it."""
    scope, ids = peers.scope, sample_ids(peers, MOST_MEMBERS_READ)
    settings = default_settings(scope, DEFAULT_METHOD, STORED_PHRASES)

    def gather() -> dict[str, list[Phrase]]:
        found = defaultdict(list)
        for ranking in rankings_among(peers, ids, settings).values():
            for phrase in (*ranking.keyphrases, *ranking.shared):
                found[phrase.key].append(phrase)
        return found

    corrections = [
        (pk, row.phrase, row.wording, row.pinned, row.hidden)
        for pk, own in corrections_in(scope, ids).items()
        for row in own.rows
    ]
    marks = sorted(marks_of(scope, ids).items())
    version = recipe_of(ranking_recipe(peers, settings), marks, corrections)
    return remembered(peers.slot("main phrases"), gather, version)


def lacking_in(other: PeerSet, peers: PeerSet) -> list[Phrase]:
    """What these cover and no member of `other` uses, not even one that belongs to both."""
    found = main_phrases(peers)
    keys = list(found)
    using, count = peers.peers.using(keys)
    totals = np.array([sum(phrase.score for phrase in found[key]) for key in keys])
    scores = totals * np.sqrt(using) * (other.peers.using(keys)[0] == 0)
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist()
    return [
        joined(found[keys[row]], float(scores[row]), int(using[row]), count)
        for row in islice(apart(order, keys, {}), LACKING_PHRASES)
    ]


def joined(phrases: list[Phrase], score: float, using: int, count: int) -> Phrase:
    """With the most telling document of each member, from those to whom it matters most."""
    best = sorted(phrases, key=lambda phrase: -phrase.score)
    evidence = dict.fromkeys(each for phrase in best for each in phrase.evidence[:1])
    spelling = usual_spelling(phrase.phrase for phrase in phrases)
    return Phrase(best[0].key, spelling, score, using, count, tuple(evidence)[:MOST_SOURCES])
