"""The staff table. Someone on it who has no papers yet is a person too, for papers to join."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F

from common.batches import in_batches
from corpus.identity.staff_table import Known, StaffRow, key_of, match_staff
from corpus.models import Authorship, Collection, Person, PersonChange, StaffEntry
from corpus.models.people import LONGEST_DEPARTMENT, LONGEST_NAME
from corpus.names import natural_order, parse_name
from corpus.people.lookup import StoredPeople
from corpus.people.rows import ROWS_A_WRITE, absorb


def find_authors(collection: Collection, rows: Sequence[StaffRow]) -> dict[str, int]:
    authorships = Authorship.objects.filter(person__collection=collection, person__merged_into=None)
    spellings = authorships.owned().values_list("person", "person__orcid", "name").distinct()
    return match_staff(rows, (Known(pk, orcid, parse_name(n)) for pk, orcid, n in spellings))


@transaction.atomic
def store_staff(collection: Collection, rows: Sequence[StaffRow]) -> None:
    """Replace the table. A row that stays keeps its person, whom a manager may have chosen."""
    rows = [StaffRow(n[:LONGEST_NAME], orcid, d[:LONGEST_DEPARTMENT]) for n, orcid, d in rows]
    before = {StaffRow(e.name, e.orcid, e.department): e for e in collection.staff.all()}
    people = find_authors(collection, rows)
    people |= {key_of(row.name, row.orcid): entry.person_id for row, entry in before.items()}
    unnumbered = {key_of(r.name, ""): e.person_id for r, e in before.items() if not r.orcid}
    new = {}
    for name, orcid, _ in rows:
        if (key := key_of(name, orcid)) not in people:
            if pk := unnumbered.pop(key_of(name, ""), None):
                people[key] = pk
            else:
                name = natural_order(name)
                new[key] = Person(collection=collection, name=name, orcid=orcid, listed=False)
    Person.objects.bulk_create(new.values())
    people |= {key: person.pk for key, person in new.items()}
    wanted = dict.fromkeys(rows)
    for gone in in_batches(
        [entry.pk for row, entry in before.items() if row not in wanted], ROWS_A_WRITE
    ):
        StaffEntry.objects.filter(pk__in=gone).delete()
    StaffEntry.objects.bulk_create(
        StaffEntry(collection=collection, person_id=people[key_of(*row[:2])], **row._asdict())
        for row in wanted
        if row not in before
    )
    adopt_details(collection)


def follow_orcids(collection: Collection) -> None:
    """A split may have given the papers that bear a row's ORCID to another person."""
    strayed = collection.staff.exclude(orcid="").exclude(person__orcid=F("orcid"))
    holders = collection.people.current().filter(orcid__in=strayed.values("orcid"))
    for pk, orcid in holders.exclude(authorships=None).values_list("pk", "orcid"):
        strayed.filter(orcid=orcid).update(person=pk)


def match_waiting_staff(collection: Collection) -> None:
    """Give those who had no papers the author that an import has brought."""
    changes = collection.person_changes.filter(undone=False)
    split_by_hand = changes.exclude(kind=PersonChange.Kind.APART).values("person")
    waiting = collection.staff.filter(person__authorships=None).exclude(person__in=split_by_hand)
    people = {key_of(entry.name, entry.orcid): entry.person_id for entry in waiting}
    if not people:
        return
    entries = list(collection.staff.all())
    found = find_authors(collection, [StaffRow(e.name, e.orcid, e.department) for e in entries])
    taken = {entry.person_id for entry in entries}
    apart = StoredPeople(collection).told_apart
    for key in people.keys() & found.keys():
        if found[key] not in taken and found[key] not in apart.get(people[key], ()):
            absorb(found[key], people[key])


def adopt_details(collection: Collection) -> None:
    changed = {}
    for entry in collection.staff.select_related("person").order_by("pk"):
        person = entry.person
        name = person.name if parse_name(entry.name).is_initials else natural_order(entry.name)
        if (name, person.orcid or entry.orcid) != (person.name, person.orcid):
            person.name, person.orcid = name, person.orcid or entry.orcid
            changed[person.pk] = person
    Person.objects.bulk_update(changed.values(), ["name", "orcid"], ROWS_A_WRITE)
