"""An opt-out covers every record that may be that person, until a manager says otherwise."""

from django.db import transaction

from corpus.batches import in_batches
from corpus.models import Collection, Person
from corpus.people.finding import StoredPeople
from corpus.people.writing import ROWS_A_WRITE, take_turn


def covered_by(collection: Collection) -> dict[int, set[int]]:
    """For each person who opted out, the other records that may be them."""
    people = StoredPeople(collection)
    opted_out = collection.people.current().filter(opted_out=True)
    found = people.lookalikes(people.bearers(opted_out.values_list("pk", flat=True)))
    return {each.id: {o.id for o in others} - {each.id} for each, others in found.items()}


@transaction.atomic
def update_withheld(collection: Collection) -> None:
    take_turn(collection)
    covered = covered_by(collection)
    wanted = set(covered).union(*covered.values())
    # Nothing is known yet of a person whose names have not been indexed.
    indexed = collection.people.exclude(name_keys="")
    stored = set(indexed.filter(withheld=True).values_list("pk", flat=True))
    for ids, withheld in ((wanted - stored, True), (stored - wanted, False)):
        for some in in_batches(sorted(ids), ROWS_A_WRITE):
            Person.objects.filter(pk__in=some).update(withheld=withheld)


def covered_pairs(collection: Collection) -> list[tuple[int, int]]:
    """Someone who opted out, and a record that is withheld for their sake."""
    covered = covered_by(collection)
    return [
        (pk, other)
        for pk, others in sorted(covered.items())
        for other in sorted(others - covered.keys())
    ]
