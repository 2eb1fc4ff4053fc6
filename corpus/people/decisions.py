"""What people decide about people. Each takes effect at once, and outlives any import."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from common.errors import InputError
from corpus.identity.staff_table import StaffRow
from corpus.models import Authorship, Collection, Document, Person, PersonChange, Suggestion, User
from corpus.names import natural_order
from corpus.people.lookup import name_index
from corpus.people.rows import absorb, give_back, take_turn
from corpus.people.staff import store_staff
from corpus.people.visibility import update_listing, update_withheld
from corpus.pipeline import AUTHORS, PEOPLE, changed

MOST_NAMED = 3


@transaction.atomic
def disown(person: Person, document: Document | int, disowned: bool = True) -> None:
    take_turn(person.collection)
    if not person.authorships.filter(document=document).update(disowned=disowned):
        raise InputError(f"That is not one of the papers of {person}.")
    update_withheld(person.collection)
    changed(person.collection, AUTHORS, [("document", getattr(document, "pk", document))])
    changed(person.collection, PEOPLE)


@transaction.atomic
def opt_out(person: Person, opted_out: bool = True) -> None:
    _lock(person, [])
    person.opted_out = opted_out
    person.save(update_fields=["opted_out"])
    update_withheld(person.collection)
    changed(person.collection, PEOPLE)


@transaction.atomic
def set_staff(collection: Collection, rows: Sequence[StaffRow]) -> None:
    """With no rows, everyone is listed again."""
    take_turn(collection)
    store_staff(collection, rows)
    _settle(collection)


@transaction.atomic
def merge(person: Person, others: Iterable[Person], by: User | None = None) -> PersonChange:
    others = _confirm(person, others, f"Choose someone to merge into {person}.")
    moves = {str(other.pk): absorb(person.pk, other.pk) for other in others}
    summary = f"Merged {_names(others)} into {person}"
    return _record(PersonChange.Kind.MERGE, person, moves, summary, by)


@transaction.atomic
def tell_apart(person: Person, others: Iterable[Person], by: User | None = None) -> PersonChange:
    """No import joins them, and the opt-out of one does not cover the other."""
    others = _confirm(person, others, f"Choose who is not {person}.")
    for other in others:
        _keep_apart(person, other.pk)
    moves: dict = {str(other.pk): {} for other in others}
    summary = f"Told {_names(others)} apart from {person}"
    return _record(PersonChange.Kind.APART, person, moves, summary, by)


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
        opted_out=person.opted_out,
        **name_index(natural_order(max(names, key=len)) or person.name, names),
    )
    disowned = list(leaving.filter(disowned=True).values_list("pk", flat=True))
    person.authorships.update(confirmed=True)
    leaving.update(person=namesake, disowned=False)
    summary = f"Split {len(names):,} paper{'s' * (len(names) != 1)} off from {person}"
    person.suggestions.filter(other=None, dismissed=False).delete()
    _keep_apart(person, namesake.pk)
    moves = {str(namesake.pk): {"disowned": disowned}}
    return _record(PersonChange.Kind.SPLIT, person, moves, summary, by)


@transaction.atomic
def undo(change: PersonChange) -> None:
    take_turn(change.collection)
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
        elif change.kind == PersonChange.Kind.APART:
            _between(person, int(other)).delete()
        elif Person.objects.current().filter(pk=other).exists():
            absorb(holder, int(other))
            Authorship.objects.filter(pk__in=moves["disowned"]).update(disowned=True)
    _settle(change.collection, change.person_ids | {holder})


def _confirm(person: Person, others: Iterable[Person], if_none: str) -> list[Person]:
    """The others, once each. The papers of all now stay where the manager saw them."""
    others = list({other.pk: other for other in others if other != person}.values())
    if not others:
        raise InputError(if_none)
    _lock(person, others)
    Authorship.objects.filter(person__in=[person, *others]).update(confirmed=True)
    return others


def _names(people: Sequence[Person]) -> str:
    more = f" and {len(people) - MOST_NAMED:,} more" if len(people) > MOST_NAMED else ""
    return ", ".join(each.name for each in people[:MOST_NAMED]) + more


def _lock(person: Person, others: Sequence[Person]) -> None:
    take_turn(person.collection)
    ids = [each.pk for each in (person, *others)]
    present = person.collection.people.current().select_for_update(no_key=True).filter(pk__in=ids)
    if len(present.order_by("pk")) != len(ids):
        raise InputError("Someone here has been merged meanwhile. Reload the page.")


def _between(person: Person, other_id: int) -> QuerySet[Suggestion]:
    pair = Q(person=person, other=other_id) | Q(person=other_id, other=person)
    return person.collection.suggestions.filter(pair)


def _keep_apart(person: Person, other_id: int) -> None:
    """A dismissed suggestion is the record that these are two people."""
    _between(person, other_id).delete()
    person.suggestions.create(
        collection=person.collection, other_id=other_id, reason="told apart", dismissed=True
    )


def _record(kind: str, person: Person, moves: dict, summary: str, by: User | None) -> PersonChange:
    _settle(person.collection, {person.pk, *map(int, moves)})
    return person.collection.person_changes.create(
        kind=kind, person=person, moves=moves, summary=summary, made_by=by
    )


def _settle(collection: Collection, person_ids: Iterable[int] = ()) -> None:
    """With no ids, anyone may be affected."""
    changed(collection, AUTHORS, [("person", pk) for pk in sorted(person_ids)])
    update_listing(collection)
