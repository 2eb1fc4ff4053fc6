"""Phrases that people pin, hide, reword and add, applied wherever their phrases are shown."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import PermissionDenied
from django.db import transaction

from common.errors import InputError
from corpus.access import Access
from corpus.models import Person, User
from extraction.text.keys import phrase_key
from groups.members import Scope, load_members
from groups.methods.table import GroupSettings
from groups.models import LONGEST_PHRASE, Correction, Kind
from groups.peers.counts import Peers
from groups.peers.member import Member
from groups.phrases.explanation import counted_key
from groups.phrases.ranking import RankedPhrase, Ranking

MOST_CORRECTIONS = 200
CHANGES: dict[str, dict[str, object]] = {
    "add": {"pinned": True, "hidden": False},
    "pin": {"pinned": True, "hidden": False},
    "unpin": {"pinned": False},
    "hide": {"pinned": False, "hidden": True},
    "reword": {},
    "restore": {"pinned": False, "hidden": False, "wording": ""},
}


@dataclass(frozen=True)
class Corrections:
    rows: Sequence[Correction]

    def about(self, phrase: str) -> Correction | None:
        """After a merge of two people there can be two. The later one holds."""
        keys = {code: phrase_key(phrase, code) for code in {row.language for row in self.rows}}
        matching = (row for row in self.rows if row.key == keys[row.language])
        return max(matching, key=lambda row: row.made_at, default=None)

    @property
    def in_force(self) -> list[Correction]:
        return [row for row in self.rows if self.about(row.phrase) is row]

    @property
    def hidden(self) -> tuple[str, ...]:
        return tuple(row.phrase for row in self.in_force if row.hidden)

    @property
    def wanted(self) -> list[str]:
        return [row.phrase for row in self.in_force if row.pinned]

    @property
    def reworded(self) -> list[str]:
        """Of those that are neither pinned nor hidden."""
        return [r.phrase for r in self.in_force if r.wording and not (r.pinned or r.hidden)]

    def wording(self, phrase: str) -> str | None:
        """How the phrase is to be shown, or None if it is hidden."""
        row = self.about(phrase)
        if row and row.hidden:
            return None
        return (row and row.wording) or phrase

    def apply(
        self, phrases: Iterable[RankedPhrase], extra: Iterable[RankedPhrase] = ()
    ) -> list[RankedPhrase]:
        """`extra` comes first. A phrase that was reworded into another is shown once."""
        shown: dict[str, RankedPhrase] = {}
        keys = set()
        for phrase in (*extra, *phrases):
            if phrase.key not in keys and (wording := self.wording(phrase.phrase)):
                shown.setdefault(phrase_key(wording), replace(phrase, phrase=wording))
            keys.add(phrase.key)
        return list(shown.values())


def corrections_of(person_ids: Iterable[int]) -> dict[int, Corrections]:
    rows = defaultdict(list)
    for correction in Correction.objects.filter(person__in=list(person_ids)):
        rows[correction.person_id].append(correction)
    return {person_id: Corrections(own) for person_id, own in rows.items()}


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


def _counted(
    phrases: list[str], ranking: Ranking, member: Member, peers: Peers
) -> list[RankedPhrase]:
    keys = [counted_key(each, member) or phrase_key(each, member.language) for each in phrases]
    using, count = peers.using(keys, without=member)
    scores = {phrase.key: phrase.score for phrase in ranking.keyphrases}
    return [
        RankedPhrase(key, phrase, scores.get(key, 0.0), users, count, evidence)
        for key, phrase, users, evidence in zip(
            keys, phrases, using.tolist(), member.evidence(keys), strict=True
        )
    ]


def reworded(phrases: Iterable[str], *owners: Corrections | None) -> list[str]:
    """Without any that one of the owners has hidden, and in the first owner's words."""
    kept = [p for p in phrases if all(own.wording(p) is not None for own in owners if own)]
    return [(owners[0] and owners[0].wording(phrase)) or phrase for phrase in kept]


def may_correct(access: Access, person: Person) -> bool:
    return access.manage or access.person_id == person.pk


def check_may_correct(access: Access, person: Person) -> None:
    if not may_correct(access, person):
        raise PermissionDenied("Only a manager, or the person, may correct a profile.")


def _clean_phrase(text: str) -> str:
    phrase = " ".join(text.replace("\0", "").split())
    if len(phrase) > LONGEST_PHRASE or not phrase_key(phrase):
        raise InputError(f"A phrase needs a word, and has at most {LONGEST_PHRASE} characters.")
    return phrase


@transaction.atomic
def correct(person: Person, action: str, phrase: str, user: User, wording: str = "") -> None:
    """`phrase` is the text's own spelling, or the wording that it is shown in."""
    if action not in CHANGES:
        raise InputError(f"A correction is one of {', '.join(CHANGES)}.")
    phrase = _clean_phrase(phrase)
    Person.objects.select_for_update(no_key=True).get(pk=person.pk)
    rows = list(person.corrections.all())
    reworded = (row for row in rows if row.wording == phrase)
    row = next(reworded, None) or Corrections(rows).about(phrase)
    if not row:
        if len(rows) >= MOST_CORRECTIONS:
            raise InputError(f"A profile holds at most {MOST_CORRECTIONS} corrections.")
        member = load_members(Scope(person.collection, Kind.PERSON), [person.pk])[person.pk]
        row = Correction(person=person, phrase=phrase, language=member.language)
    changes = CHANGES[action] | {"made_by": user}
    if action == "reword":
        changes["wording"] = "" if _clean_phrase(wording) == row.phrase else _clean_phrase(wording)
    for name, value in changes.items():
        setattr(row, name, value)
    if row.pinned or row.hidden or row.wording:
        row.save()
    else:
        person.corrections.filter(pk__in=[r.pk for r in rows if r.key == row.key]).delete()
