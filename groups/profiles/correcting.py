"""Pinning, hiding, rewording and adding the phrases of a profile."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from corpus.access import Access
from corpus.errors import InputError
from corpus.models import Person, User
from extraction.text.keys import phrase_key
from groups.models import Correction, Kind
from groups.models.corrections import LONGEST_PHRASE
from groups.profiles.corrections import Corrections
from groups.store.members import load_members
from groups.store.scope import Scope

MOST_CORRECTIONS = 200
CHANGES: dict[str, dict[str, object]] = {
    "add": {"pinned": True, "hidden": False},
    "pin": {"pinned": True, "hidden": False},
    "unpin": {"pinned": False},
    "hide": {"pinned": False, "hidden": True},
    "reword": {},
    "restore": {"pinned": False, "hidden": False, "wording": ""},
}


def may_correct(access: Access, person: Person) -> bool:
    return access.manage or access.person_id == person.pk


def check_may_correct(access: Access, person: Person) -> None:
    if not may_correct(access, person):
        raise PermissionDenied("Only a manager, or the person, may correct a profile.")


def clean_phrase(text: str) -> str:
    phrase = " ".join(text.replace("\0", "").split())
    if len(phrase) > LONGEST_PHRASE or not phrase_key(phrase):
        raise InputError(f"A phrase needs a word, and has at most {LONGEST_PHRASE} characters.")
    return phrase


@transaction.atomic
def correct(person: Person, action: str, phrase: str, user: User, wording: str = "") -> None:
    """`phrase` is the text's own spelling, or the wording that it is shown in."""
    if action not in CHANGES:
        raise InputError(f"A correction is one of {', '.join(CHANGES)}.")
    phrase = clean_phrase(phrase)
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
        changes["wording"] = "" if clean_phrase(wording) == row.phrase else clean_phrase(wording)
    for name, value in changes.items():
        setattr(row, name, value)
    if row.pinned or row.hidden or row.wording:
        row.save()
    else:
        person.corrections.filter(pk__in=[r.pk for r in rows if r.key == row.key]).delete()
