import pytest

from extraction.runs import AUTOMATIC
from tests.worked_collection import add_work


@pytest.fixture(autouse=True)
def only_the_default_run(monkeypatch):
    monkeypatch.delitem(AUTOMATIC, "rva")


@pytest.fixture
def world(collection, manager, annotator):
    return add_work(collection, manager, annotator)
