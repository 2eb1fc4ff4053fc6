"""Who is listed, in which department, and who is withheld.

Listings follow from authorships and the staff table. An opt-out covers every record that may be
that person, until a manager says otherwise.
"""

from collections import defaultdict

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from common.batches import in_batches
from corpus import pipeline
from corpus.identity.register import Bearer
from corpus.models import Authorship, Collection, Person
from corpus.models.people import LONGEST_DEPARTMENT
from corpus.names import without_address
from corpus.people.lookup import StoredPeople
from corpus.people.rows import ROWS_A_WRITE, take_turn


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


def departments_of(collection: Collection) -> dict[str, list[int]]:
    """The ids of each department's listed people."""
    entries = collection.staff.filter(person__listed=True).exclude(department="")
    departments = defaultdict(list)
    for department, pk in sorted(set(entries.values_list("department", "person"))):
        departments[department].append(pk)
    return dict(departments)


@transaction.atomic
def update_listing(collection: Collection) -> None:
    update_withheld(collection)
    listed = Q(Exists(Authorship.objects.filter(person=OuterRef("pk"))), merged_into=None)
    if collection.staff.exists():
        listed &= Q(pk__in=collection.staff.values("person"))
    collection.people.filter(listed, listed=False).update(listed=True)
    collection.people.filter(~listed, listed=True).update(listed=False)
    _update_departments(collection)
    pipeline.changed(collection, pipeline.PEOPLE)


def _update_departments(collection: Collection) -> None:
    names = defaultdict(list)
    entries = collection.staff.exclude(department="").values_list("person", "department")
    for pk, department in sorted(set(entries)):
        names[pk].append(department)
    stored = dict(collection.people.exclude(department="").values_list("pk", "department"))
    wanted = {pk: "; ".join(names[pk])[:LONGEST_DEPARTMENT] for pk in stored.keys() | names.keys()}
    changed = [Person(pk=pk, department=d) for pk, d in wanted.items() if stored.get(pk, "") != d]
    Person.objects.bulk_update(changed, ["department"], ROWS_A_WRITE)
