import pytest

from corpus.models import Role
from tests.factories import make_document, make_user, run_jobs


@pytest.fixture
def colleague(collection):
    return make_user("ben", collection, Role.ANNOTATOR)


@pytest.fixture
def document(collection):
    return make_document(collection)


@pytest.fixture
def extracted(document):
    run_jobs()
    return document
