"""Why a phrase is, or is not, in a member's list."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from common.errors import InputError
from extraction.text.keys import phrase_key
from groups.methods.base import RARE_SHARE, Background, Standing
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers
from groups.peers.member import Member, hidden_keys, overlaps
from groups.peers.tally import LONGEST_COUNTED, trimmed
from groups.phrases.ranking import DEFAULTS, RankedPhrase, phrases_at, ranked, scored, selected

LONGEST_TYPED = 300
Verdict = Literal["listed", "absent", "hidden", "common", "covered", "minor", "outranked"]
REASONS: dict[Verdict, str] = {
    "listed": "It is number {rank} in the list; {usage}.",
    "absent": "The text does not use it; {usage}.",
    "hidden": "It has been hidden.",
    "common": "It does not set this member apart: {usage}.",
    "covered": "“{instead}” ranks higher and says much the same.",
    "minor": "The text uses it only in passing, or not as the name of a topic; {usage}.",
    "outranked": "It ranks number {rank}, outside the phrases shown; {usage}.",
}


@dataclass(frozen=True)
class Explanation:
    verdict: Verdict
    phrase: RankedPhrase
    rank: int | None = None
    """Its place among all of the member's ranked phrases, counted from 1."""
    instead: str = ""

    @property
    def reason(self) -> str:
        using, count = self.phrase.peers_using, self.phrase.peer_count
        peers, use = "peer" if count == 1 else "peers", "uses" if using == 1 else "use"
        usage = f"{using:,} of {count:,} {peers} {use} it"
        return REASONS[self.verdict].format(rank=self.rank, instead=self.instead, usage=usage)


def explain(
    text: str,
    member: Member,
    peers: Peers,
    background: Background,
    settings: GroupSettings = DEFAULTS,
) -> Explanation:
    return explain_all([text], member, peers, background, settings)[0]


def explain_all(
    texts: Sequence[str],
    member: Member,
    peers: Peers,
    background: Background,
    settings: GroupSettings = DEFAULTS,
) -> list[Explanation]:
    phrases = [_typed_phrase(text, member, peers) for text in texts]
    standing, scores = next(scored([member], peers, background, settings))
    order = list(ranked(member, scores, settings))
    return [_judge(phrase, standing, scores, order, settings) for phrase in phrases]


def counted_key(text: str, member: Member) -> str:
    """The key under which the uses of a typed phrase are counted."""
    key = phrase_key(text[:LONGEST_TYPED], member.language)
    return key if member.occurrences([key])[0] else trimmed(key, member.language)


def _typed_phrase(text: str, member: Member, peers: Peers) -> RankedPhrase:
    key = counted_key(text, member)
    if not (member.occurrences([key])[0] or 0 < len(key.split()) <= LONGEST_COUNTED):
        raise InputError(f"type a phrase of one to {LONGEST_COUNTED} words that names something")
    using, count = peers.using([key], without=member)
    return RankedPhrase(
        key, " ".join(text.split()), 0.0, int(using[0]), count, member.evidence([key])[0]
    )


def _judge(
    phrase: RankedPhrase,
    standing: Standing,
    scores: np.ndarray,
    order: list[int],
    settings: GroupSettings,
) -> Explanation:
    candidates = standing.member.candidates
    if not phrase.evidence:
        return Explanation("absent", phrase)
    if phrase.key in hidden_keys(standing.member, settings.hidden):
        return Explanation("hidden", phrase)
    row = candidates.keys.index(phrase.key) if phrase.key in candidates.keys else None
    if row is not None and row in order:
        verdict: Verdict = "listed" if row in selected(order, settings) else "outranked"
        return Explanation(verdict, phrases_at([row], standing, scores)[0], order.index(row) + 1)
    if row is not None and np.isfinite(scores[row]):
        phrase = replace(phrase, score=float(scores[row]))
        rival = next(
            r for r in order if overlaps(phrase.key, candidates.keys[r], candidates.acronyms)
        )
        return Explanation("covered", phrase, instead=candidates.phrase(rival))
    is_common = phrase.peers_using > RARE_SHARE * phrase.peer_count
    return Explanation("common" if is_common else "minor", phrase)
