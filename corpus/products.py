"""What is derived from documents' authors. `corpus.pipeline` builds it."""

from collections.abc import Sequence

from corpus.jobs.steps import Step
from corpus.models import Collection
from corpus.people.refresh import identify_people
from corpus.pipeline import AUTHORS, PEOPLE, SHIPPED_MODELS, Immediate, Product, logged


def outdated_people(collection: Collection) -> list[Step]:
    return [Step(identify_people)]


def has_people(collection: Collection) -> bool:
    noted = collection.input_changes.filter(name=AUTHORS)
    authored = collection.documents.exclude(authors=[])
    return collection.people.exists() or noted.exists() or authored.exists()


def widen_waiting_changes(collection: Collection, _: Sequence[None]) -> None:
    """Another version may read names otherwise, and changes that wait must not narrow its job."""
    if collection.input_changes.filter(name=AUTHORS).exists():
        collection.input_changes.create(name=AUTHORS, items=[])


PRODUCTS = [
    logged(AUTHORS),
    Immediate(needs=[SHIPPED_MODELS], build=widen_waiting_changes),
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
