"""An opt-out covers every record that may be that person, until a manager says otherwise."""

from django.db import transaction

from corpus.batches import in_batches
from corpus.models import Collection, Person
from corpus.people.finding import StoredPeople
from corpus.people.names.register import Bearer
from corpus.people.names.spelling import without_address
from corpus.people.writing import ROWS_A_WRITE, take_turn


def _opted_out(people: StoredPeople) -> list[Bearer]:
    everyone = people.collection.people
    rows = everyone.filter(opted_out=True).values_list("pk", "merged_into", "withheld_names")
    current = everyone.current().filter(opted_out=True).values_list("pk", flat=True)
    found = {each.id: each for each in people.bearers(current)}
    for pk, keeper, names in rows:
        if each := found.get(keeper or pk):
            each.spellings.update(names.splitlines())
    return list(found.values())


def _covered(people: StoredPeople, opted_out: list[Bearer]) -> dict[int, set[int]]:
    """For each person who opted out, the other records that may be them."""
    found = people.lookalikes(opted_out)
    return {each.id: {o.id for o in others} - {each.id} for each, others in found.items()}


def _remember_names(collection: Collection, opted_out: list[Bearer]) -> None:
    names = {
        each.id: "\n".join(sorted(set(map(without_address, {each.name, *each.spellings}))))
        for each in opted_out
    }
    remembering = collection.people.current().exclude(withheld_names="")
    stored = dict(remembering.values_list("pk", "withheld_names"))
    changed = [
        Person(pk=pk, withheld_names=names.get(pk, ""))
        for pk in sorted(names.keys() | stored.keys())
        if names.get(pk) != stored.get(pk)
    ]
    Person.objects.bulk_update(changed, ["withheld_names"], ROWS_A_WRITE)


@transaction.atomic
def update_withheld(collection: Collection) -> None:
    take_turn(collection)
    people = StoredPeople(collection)
    _remember_names(collection, opted_out := _opted_out(people))
    covered = _covered(people, opted_out)
    wanted = set(covered).union(*covered.values())
    # Nothing is known yet of a person whose names have not been indexed.
    indexed = collection.people.exclude(name_keys="")
    stored = set(indexed.filter(withheld=True).values_list("pk", flat=True))
    for ids, withheld in ((wanted - stored, True), (stored - wanted, False)):
        for some in in_batches(sorted(ids), ROWS_A_WRITE):
            Person.objects.filter(pk__in=some).update(withheld=withheld)


def covered_pairs(collection: Collection) -> list[tuple[int, int]]:
    """Someone who opted out, and a record that is withheld for their sake."""
    people = StoredPeople(collection)
    covered = _covered(people, _opted_out(people))
    return [
        (pk, other)
        for pk, others in sorted(covered.items())
        for other in sorted(others - covered.keys())
    ]
