"""What is derived from documents' authors. `corpus.pipeline` builds it."""

from corpus.jobs.steps import Step
from corpus.models import Collection
from corpus.people.refresh import identify_people
from corpus.pipeline import AUTHORS, PEOPLE, Product, logged


def outdated_people(collection: Collection) -> list[Step]:
    return [Step(identify_people)]


def has_people(collection: Collection) -> bool:
    noted = collection.input_changes.filter(name=AUTHORS)
    authored = collection.documents.exclude(authors=[])
    return collection.people.exists() or noted.exists() or authored.exists()


PRODUCTS = [
    logged(AUTHORS),
    Product(
        name=PEOPLE,
        needs=[AUTHORS],
        stages=[outdated_people],
        title="Work out who the authors are",
        page="people_manage",
        notice="People and their papers",
        is_wanted=has_people,
    ),
]
