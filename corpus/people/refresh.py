"""Keeping people up with the documents' authors."""

from django.db import transaction
from django.urls import reverse

from corpus.documents import IMPORT_JOB
from corpus.identity.resolver import Resolver
from corpus.jobs.control import start_job
from corpus.jobs.steps import slow
from corpus.models import Collection, Job, Person
from corpus.people.authorships import Ledger, assign
from corpus.people.lookup import index_names
from corpus.people.rows import unreferenced
from corpus.people.staff import adopt_details, follow_orcids, match_waiting_staff
from corpus.people.suggestions import suggest
from corpus.people.visibility import update_listing

PEOPLE_JOB = "people"


def refresh(collection: Collection) -> Job:
    return start_job(
        collection,
        "Work out who the authors are",
        work,
        key=PEOPLE_JOB,
        after=[IMPORT_JOB],
        link=reverse("people_manage", args=[collection.pk]),
    )


def on_documents_changed(collection: Collection, document_ids: list[int]) -> None:
    authored = collection.documents.filter(pk__in=document_ids).exclude(authors=[])
    if collection.people.exists() or authored.exists():
        refresh(collection)


def catch_up() -> None:
    """People whose names are not indexed were worked out by an older version."""
    unindexed = Person.objects.filter(name_keys="").values("collection")
    for collection in Collection.objects.filter(pk__in=unindexed):
        refresh(collection)


@slow
def work(job: Job, _: list[None]) -> None:
    refresh_people(job.collection)


def refresh_people(collection: Collection) -> None:
    """One paper can be the evidence that joins others, so all names are weighed each time."""
    ledger = Ledger.read(collection)
    resolver = Resolver(ledger.mentions)
    people = assign(collection, resolver.resolve(), ledger)
    ledger.write({m: person.pk for identity, person in people.items() for m in identity.mentions})
    follow_orcids(collection)
    match_waiting_staff(collection)
    adopt_details(collection)
    index_names(collection)
    update_listing(collection)
    with transaction.atomic():
        unreferenced(collection.people.current().filter(listed=False, opted_out=False)).delete()
    suggest(collection, people, resolver.evidence)
