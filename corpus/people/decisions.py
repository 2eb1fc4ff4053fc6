"""What people decide about people. Each takes effect at once, and outlives any import."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from corpus import events
from corpus.errors import InputError
from corpus.models import Authorship, Collection, Document, Person, PersonChange, User
from corpus.people.listing import update_listing
from corpus.people.names.spelling import natural_order
from corpus.people.names.staff_table import StaffRow
from corpus.people.refresh import refresh
from corpus.people.relations import absorb, give_back
from corpus.people.staff import store_staff

MOST_NAMED = 3


@transaction.atomic
def disown(person: Person, document: Document | int, disowned: bool = True) -> None:
    if not person.authorships.filter(document=document).update(disowned=disowned):
        raise InputError(f"That is not one of the papers of {person}.")
    events.people_changed.send(person.collection)


@transaction.atomic
def opt_out(person: Person, opted_out: bool = True) -> None:
    person.opted_out = opted_out
    person.save(update_fields=["opted_out"])
    events.people_changed.send(person.collection)


@transaction.atomic
def set_staff(collection: Collection, rows: Sequence[StaffRow]) -> None:
    """With no rows, everyone is listed again."""
    store_staff(collection, rows)
    _settle(collection)


@transaction.atomic
def merge(person: Person, others: Iterable[Person], by: User | None = None) -> PersonChange:
    others = list({other.pk: other for other in others if other != person}.values())
    if not others:
        raise InputError(f"Choose someone to merge into {person}.")
    _lock(person, others)
    Authorship.objects.filter(person__in=[person, *others]).update(confirmed=True)
    moves = {str(other.pk): absorb(person.pk, other.pk) for other in others}
    names = ", ".join(other.name for other in others[:MOST_NAMED])
    more = f" and {len(others) - MOST_NAMED:,} more" if len(others) > MOST_NAMED else ""
    return _record(
        PersonChange.Kind.MERGE, person, moves, f"Merged {names}{more} into {person}", by
    )


@transaction.atomic
def split(person: Person, document_ids: Iterable[int], by: User | None = None) -> PersonChange:
    """Give these papers to a new person. The profile's corrections and account stay."""
    _lock(person, [])
    leaving = person.authorships.filter(document__in=list(document_ids))
    names = list(leaving.values_list("name", flat=True))
    if not names:
        raise InputError("Choose the papers that are someone else’s.")
    if len(names) == person.authorships.count() and not person.staff_entries.exists():
        raise InputError(f"Leave at least one paper with {person}.")
    namesake = person.collection.people.create(
        name=natural_order(max(names, key=len)) or person.name, opted_out=person.opted_out
    )
    disowned = list(leaving.filter(disowned=True).values_list("pk", flat=True))
    person.authorships.update(confirmed=True)
    leaving.update(person=namesake, disowned=False)
    summary = f"Split {len(names):,} paper{'s' * (len(names) != 1)} off from {person}"
    _keep_apart(person, namesake.pk)
    moves = {str(namesake.pk): {"disowned": disowned}}
    return _record(PersonChange.Kind.SPLIT, person, moves, summary, by)


@transaction.atomic
def undo(change: PersonChange) -> None:
    standing = change.collection.person_changes.filter(undone=False)
    if not standing.filter(pk=change.pk).update(undone=True):
        raise InputError("That has been undone already.")
    for later in standing.filter(pk__gt=change.pk):
        if later.person_ids & change.person_ids:
            raise InputError(f"First undo what was done after it: “{later}”.")
    person = Person.objects.get(pk=change.person_id)
    holder = person.merged_into_id or person.pk
    for other, moves in change.moves.items():
        if change.kind == PersonChange.Kind.MERGE:
            give_back(holder, int(other), moves)
        elif Person.objects.current().filter(pk=other).exists():
            absorb(holder, int(other))
            Authorship.objects.filter(pk__in=moves["disowned"]).update(disowned=True)
    _settle(change.collection)


def _lock(person: Person, others: Sequence[Person]) -> None:
    ids = [each.pk for each in (person, *others)]
    present = person.collection.people.current().select_for_update(no_key=True).filter(pk__in=ids)
    if len(present.order_by("pk")) != len(ids):
        raise InputError("Someone here has been merged meanwhile. Reload the page.")


def _keep_apart(person: Person, namesake_id: int) -> None:
    """Two people of one name would otherwise be offered for merging straight away."""
    person.suggestions.filter(other=None, dismissed=False).delete()
    person.suggestions.create(
        collection=person.collection, other_id=namesake_id, reason="split", dismissed=True
    )


def _record(kind: str, person: Person, moves: dict, summary: str, by: User | None) -> PersonChange:
    _settle(person.collection)
    return person.collection.person_changes.create(
        kind=kind, person=person, moves=moves, summary=summary, made_by=by
    )


def _settle(collection: Collection) -> None:
    update_listing(collection)
    refresh(collection)
