"""Who is listed, and in which department: both follow from authorships and the staff table."""

from collections import defaultdict

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from corpus import events
from corpus.models import Authorship, Collection, Person
from corpus.models.people import LONGEST_DEPARTMENT
from corpus.people.privacy import update_withheld
from corpus.people.writing import ROWS_A_WRITE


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
    events.people_changed.send(collection)


def _update_departments(collection: Collection) -> None:
    names = defaultdict(list)
    entries = collection.staff.exclude(department="").values_list("person", "department")
    for pk, department in sorted(set(entries)):
        names[pk].append(department)
    stored = dict(collection.people.exclude(department="").values_list("pk", "department"))
    wanted = {pk: "; ".join(names[pk])[:LONGEST_DEPARTMENT] for pk in stored.keys() | names.keys()}
    changed = [Person(pk=pk, department=d) for pk, d in wanted.items() if stored.get(pk, "") != d]
    Person.objects.bulk_update(changed, ["department"], ROWS_A_WRITE)
