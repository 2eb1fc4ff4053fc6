import pytest

from corpus.documents import add_records
from corpus.readers.files import read_files
from tests.factories import run_jobs
from tests.shared_data import ROOT


@pytest.fixture
def records():
    return list(read_files([ROOT / "kpsite" / "demo" / "papers.jsonl"]))[:16]


@pytest.fixture
def amara(collection, records):
    """A hydrologist among machine learning researchers."""
    records[
        0
    ].body = "Our confidential zebra protocol. The zebra protocol guides flood forecasting."
    add_records(collection, records)
    run_jobs()
    return collection.people.get(name="Amara Okonjo")
