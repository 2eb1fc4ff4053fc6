"""Why a phrase is, or is not, in a member's list, in so far as the reader may be told."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpus.errors import InputError
from extraction.text.keys import phrase_key
from groups.engine.explanation import LONGEST_TYPED, Explanation, explain, explain_all
from groups.engine.member import Evidence, Member
from groups.engine.results import Phrase
from groups.methods.settings import GroupSettings
from groups.store.corrected import corrections_in, settings_for
from groups.store.evidence import texts_of
from groups.store.members import load_members
from groups.store.peer_sets import PeerSet
from groups.store.ranking import allowed, default_settings, rank
from groups.store.scope import Scope

UNLISTED = "It is not among the phrases listed here."
PUBLIC_REASONS = {
    "unlisted": "A title or an abstract uses it, but it is not among the phrases listed here.",
    "absent": "No title or abstract uses it. Published pages do not search full texts.",
}


@dataclass(frozen=True)
class Answer:
    verdict: str
    reason: str
    phrase: Phrase | None = None


def why_not(
    scope: Scope, member_id: int, peers: PeerSet, text: str, settings: GroupSettings | None = None
) -> Answer:
    settings = allowed(scope, settings or default_settings(scope))
    member, text = load_members(scope, [member_id])[member_id], text[:LONGEST_TYPED]
    if not (key := phrase_key(text, member.language)):
        raise InputError("Type a phrase of a few words.")
    for place, phrase in enumerate(rank(scope, member_id, peers, settings).keyphrases, 1):
        if key in (phrase.key, phrase_key(phrase.phrase, member.language)):
            return Answer("listed", Explanation("listed", phrase, place).reason, phrase)
    if scope.public and scope.knowledge.reads_bodies:
        return from_public_texts(scope, member, text, key)
    settings = settings_for(corrections_in(scope, [member_id]).get(member_id), settings)
    return told(scope, explain(text, member, peers.peers, scope.knowledge.background, settings))


def from_public_texts(scope: Scope, member: Member, text: str, key: str) -> Answer:
    """The engine's verdicts and counts would tell what bodies say, so it is not asked."""
    evidence = tuple(
        Evidence(pk, count, None)
        for pk, found in texts_of(scope, list(member.documents)).items()
        if (count := len(found.in_title.spans(text)) + len(found.in_abstract.spans(text)))
    )
    verdict = "unlisted" if evidence else "absent"
    return Answer(verdict, PUBLIC_REASONS[verdict], Phrase(key, text, 0.0, 0, 0, evidence))


def reasons_among(
    member: Member, peers: PeerSet, keys: Sequence[str], settings: GroupSettings
) -> dict[str, str]:
    """Why each of these phrases, which are listed among other peers, is not listed among these."""
    scope = peers.scope
    if not (used := [key for key, n in zip(keys, member.occurrences(keys), strict=True) if n]):
        return {}
    own = corrections_in(scope, [int(member.id)]).get(int(member.id))
    background, settings = scope.knowledge.background, settings_for(own, settings)
    found = explain_all(used, member, peers.peers, background, settings)
    return {key: told(scope, each).reason for key, each in zip(used, found, strict=True)}


def told(scope: Scope, found: Explanation) -> Answer:
    """Of a phrase that is not in the corrected list."""
    if found.verdict == "listed":
        return Answer(
            "outranked", "Pinned or reworded phrases take its place in the list.", found.phrase
        )
    if scope.public and found.verdict == "hidden":
        return Answer("unlisted", UNLISTED)
    if scope.public and found.verdict == "covered" and scope.knowledge.reads_bodies:
        return Answer("covered", "A phrase that says much the same ranks higher.", found.phrase)
    return Answer(found.verdict, found.reason, found.phrase)
