from dataclasses import replace
from types import SimpleNamespace

import pytest

from corpus.documents import add_records
from corpus.readers.record import Author
from extraction.runs.refresh import AUTOMATIC
from groups.manage.changes import create_group
from groups.models import Kind
from groups.store.scope import Scope
from tests.factories import run_jobs
from tests.groups.catalogue import FIELDS, course

TEACHERS = {
    "machine learning": ["Ada Lindqvist", "Bruno Okafor", "Chiara Novak"],
    "marketing": ["Dmitri Haddad", "Elif Tanaka", "Farid Moreau"],
    "public health": ["Greta Silva", "Hugo Mensah", "Irene Kowalski"],
}


@pytest.fixture(autouse=True)
def only_the_default_run(monkeypatch):
    monkeypatch.delitem(AUTOMATIC, "rva")


@pytest.fixture
def catalogue(collection):
    """Eighteen courses, tagged by field, with two to each teacher; and two groups of them."""
    records = [
        replace(course(field, topics), tags=[field], authors=[Author(TEACHERS[field][number // 2])])
        for field, courses in FIELDS.items()
        for number, topics in enumerate(courses)
    ]
    courses = {each.external_id: each for each in add_records(collection, records)}

    def group(name, *fields):
        ids = [courses[topics[0]].pk for field in fields for topics in FIELDS[field]]
        return create_group(collection, name, Kind.DOCUMENT, ids)

    learning = group("Learning", "machine learning")
    others = group("Other fields", "marketing", "public health")
    run_jobs()
    return SimpleNamespace(
        courses=courses,
        trees=courses["decision trees"],
        learning=learning,
        others=others,
        people={person.name.split()[0]: person for person in collection.people.all()},
        documents=lambda public=False: Scope(collection, Kind.DOCUMENT, public),
        persons=lambda public=False: Scope(collection, Kind.PERSON, public),
    )


@pytest.fixture
def published(collection):
    collection.published = True
    collection.save()


@pytest.fixture
def listed():
    return lambda ranking: [phrase.phrase.lower() for phrase in ranking.keyphrases]
