"""People's corrections of their profiles, applied wherever their phrases are shown."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from extraction.text.keys import phrase_key
from groups.engine.explanation import counted_key
from groups.engine.member import Member
from groups.engine.peers import Peers
from groups.engine.results import Phrase, Ranking
from groups.methods.settings import GroupSettings
from groups.profiles.corrections import Corrections, corrections_of
from groups.store.scope import Scope


def corrections_in(scope: Scope, member_ids: Iterable[int]) -> Mapping[int, Corrections]:
    return corrections_of(member_ids) if scope.of_people else {}


def settings_for(corrections: Corrections | None, settings: GroupSettings) -> GroupSettings:
    """Hidden phrases are left out before the list is cut, so that others take their places."""
    if not corrections:
        return settings
    return replace(settings, hidden=(*settings.hidden, *corrections.hidden))


def corrected(
    ranking: Ranking, corrections: Corrections, member: Member, peers: Peers, top: int
) -> Ranking:
    """Pinned phrases come first. A reworded one keeps its rank, and is last once it has none."""
    pinned, renamed = (
        _counted(phrases, ranking, member, peers)
        for phrases in (corrections.wanted, corrections.reworded)
    )
    keys = {phrase.key for phrase in pinned}
    shared = corrections.apply([phrase for phrase in ranking.shared if phrase.key not in keys])
    in_shared = {phrase.phrase for phrase in shared}
    renamed = [each for each in renamed if corrections.wording(each.phrase) not in in_shared]
    listed = corrections.apply([*ranking.keyphrases, *renamed], pinned)
    own = {phrase_key(each.phrase) for each in corrections.apply([*pinned, *renamed])}
    others = [each for each in listed if phrase_key(each.phrase) not in own]
    cut = {each.key for each in others[max(0, top - len(own)) :]} if top else set()
    return replace(
        ranking, keyphrases=[each for each in listed if each.key not in cut], shared=shared
    )


def _counted(phrases: list[str], ranking: Ranking, member: Member, peers: Peers) -> list[Phrase]:
    keys = [counted_key(each, member) or phrase_key(each, member.language) for each in phrases]
    using, count = peers.using(keys, without=member)
    scores = {phrase.key: phrase.score for phrase in ranking.keyphrases}
    return [
        Phrase(key, phrase, scores.get(key, 0.0), users, count, evidence)
        for key, phrase, users, evidence in zip(
            keys, phrases, using.tolist(), member.evidence(keys), strict=True
        )
    ]


def reworded(phrases: Iterable[str], *owners: Corrections | None) -> list[str]:
    """Without any that one of the owners has hidden, and in the first owner's words."""
    kept = [p for p in phrases if all(own.wording(p) is not None for own in owners if own)]
    return [(owners[0] and owners[0].wording(phrase)) or phrase for phrase in kept]
