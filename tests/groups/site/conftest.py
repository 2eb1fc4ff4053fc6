from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.apps import apps

from corpus.documents import add_records
from corpus.models import Collection
from corpus.readers.record import Author
from extraction.runs import AUTOMATIC
from groups.changes import create_group
from groups.members import Scope
from groups.models import Kind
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
def collection(db):
    """Always with the same id, so that the catalogue's rows can be put back into it."""
    return Collection.objects.create(pk=1_000_000, name="Courses")


def build_catalogue(collection):
    records = [
        replace(course(field, topics), tags=[field], authors=[Author(TEACHERS[field][number // 2])])
        for field, courses in FIELDS.items()
        for number, topics in enumerate(courses)
    ]
    ids = [document.pk for document in add_records(collection, records)]
    create_group(collection, "Learning", Kind.DOCUMENT, ids[:6])
    create_group(collection, "Other fields", Kind.DOCUMENT, ids[6:])
    run_jobs()


@pytest.fixture(scope="session")
def catalogue_rows():
    return {}


@pytest.fixture
def catalogue(collection, catalogue_rows):
    """Eighteen courses, tagged by field, with two to each teacher; and two groups of them.

    The jobs take a second, so only the first test runs them, and the others get their rows.
    """
    if catalogue_rows:
        for model, rows in catalogue_rows.items():
            model._base_manager.bulk_create(model(**row) for row in rows)
    else:
        empty = [model for model in apps.get_models() if not model._base_manager.exists()]
        build_catalogue(collection)
        catalogue_rows.update({model: list(model._base_manager.values()) for model in empty})
    courses = {document.external_id: document for document in collection.documents.all()}
    learning, others = collection.groups.all()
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
