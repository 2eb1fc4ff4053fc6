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
    keys = [
        counted_key(phrase, member) or phrase_key(phrase, member.language)
        for phrase in corrections.wanted
    ]
    using, count = peers.using(keys, without=member)
    scores = {phrase.key: phrase.score for phrase in ranking.keyphrases}
    wanted = [
        Phrase(key, phrase, scores.get(key, 0.0), users, count, evidence)
        for key, phrase, users, evidence in zip(
            keys, corrections.wanted, using.tolist(), member.evidence(keys), strict=True
        )
    ]
    listed = corrections.apply(ranking.keyphrases, wanted)
    shared = corrections.apply([phrase for phrase in ranking.shared if phrase.key not in keys])
    return replace(
        ranking, keyphrases=listed[: (top and max(top, len(wanted))) or None], shared=shared
    )


def reworded(phrases: Iterable[str], *owners: Corrections | None) -> list[str]:
    """Without any that one of the owners has hidden, and in the first owner's words."""
    kept = [p for p in phrases if all(own.wording(p) is not None for own in owners if own)]
    return [(owners[0] and owners[0].wording(phrase)) or phrase for phrase in kept]
