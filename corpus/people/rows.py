"""Writing people's rows, and moving all that refers to a person.

References are found in every app, so that no app need know about merges.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.models import Exists, ForeignKey, ManyToOneRel, OuterRef, QuerySet

from corpus.models import Collection, Person, PersonChange

ROWS_A_WRITE = 500
"""SQLite has one writer, whom others wait for, and a limit on a statement's parameters."""

Moves = dict[str, list[int]]
OPTED_OUT = "opted out"


def take_turn(collection: Collection) -> None:
    """Until the transaction ends. A job that had not seen an opt-out could otherwise undo it."""
    Collection.objects.select_for_update(no_key=True).only("pk").get(pk=collection.pk)


def references() -> Iterator[ForeignKey]:
    """A model with `is_derived = True` describes the person as they were, and is made anew."""
    for relation in Person._meta.get_fields(include_hidden=True):
        is_derived = getattr(relation.related_model, "is_derived", False)
        if isinstance(relation, ManyToOneRel) and not is_derived:
            yield relation.field


def movable() -> dict[str, ForeignKey]:
    """A person's one-to-one rows are keyed by them, and the log of changes tells of the past."""
    fields = (f for f in references() if not f.primary_key and f.model is not PersonChange)
    return {f"{field.model._meta.label}.{field.name}": field for field in fields}


def rows_of(field: ForeignKey, person: object) -> QuerySet:
    return field.model._base_manager.filter(**{field.name: person})


def repoint(field: ForeignKey, rows: QuerySet, person_id: int) -> list[int]:
    """A row stays where it is if the person has its twin, as when both are in one group."""
    moved = []
    for pk in list(rows.values_list("pk", flat=True)):
        with suppress(IntegrityError), transaction.atomic():
            field.model._base_manager.filter(pk=pk).update(**{field.name: person_id})
            moved.append(pk)
    return moved


@transaction.atomic
def absorb(person_id: int, other_id: int) -> Moves:
    moves = {
        label: repoint(field, rows_of(field, other_id), person_id)
        for label, field in movable().items()
    }
    Person.objects.filter(pk=other_id).update(merged_into=person_id, listed=False)
    both = Person.objects.filter(pk__in=[person_id, other_id])
    moves[OPTED_OUT] = list(both.filter(opted_out=True).values_list("pk", flat=True))
    if moves[OPTED_OUT]:
        both.filter(pk=person_id).update(opted_out=True)
    return {label: ids for label, ids in moves.items() if ids}


def give_back(person_id: int, other_id: int, moves: Mapping[str, list[int]]) -> None:
    person, other = Person.objects.filter(pk=person_id), Person.objects.filter(pk=other_id)
    other.update(merged_into=None)
    if OPTED_OUT not in moves:
        # An opt-out that was made since the merge may be the wish of either.
        other.update(opted_out=person.get().opted_out)
    elif person_id not in moves[OPTED_OUT]:
        person.update(opted_out=False)
    for label, field in movable().items():
        repoint(field, rows_of(field, person_id).filter(pk__in=moves.get(label, [])), other_id)
    theirs = {name for row in other.values_list("name", "authorships__name") for name in row}
    kept = set(person.get().withheld_names.splitlines()) - theirs
    person.update(withheld_names="\n".join(sorted(kept)))


def unreferenced(people: QuerySet[Person]) -> QuerySet[Person]:
    for field in references():
        people = people.exclude(Exists(rows_of(field, OuterRef("pk"))))
    return people
