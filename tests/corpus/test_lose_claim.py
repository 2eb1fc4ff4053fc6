"""A batch that has lost its claim writes nothing, however its step writes."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from corpus.jobs.batches import claim_batch, run_batch, work_until_idle
from corpus.jobs.control import cancel_job, start_job
from corpus.jobs.fence import fenced
from corpus.jobs.steps import Cancelled
from corpus.jobs.workers import take_over_from_the_dead
from corpus.models import Collection, Person
from tests.corpus.job_steps import finish
from tests.factories import make_document

pytestmark = pytest.mark.django_db(transaction=True)
WRITES = {
    "insert": lambda: Collection.objects.create(name="New").pk,
    "bulk insert": lambda: Collection.objects.bulk_create([Collection(name="New")])[0].pk,
    "update": lambda: Collection.objects.update(name="New"),
    "delete": lambda: Collection.objects.filter(name="Other").delete()[0],
    "raw": lambda: connection.cursor().execute("update corpus_collection set name = 'New'"),
    "transaction": transaction.atomic(lambda: Collection.objects.update(name="New")),
}


def names():
    return list(Collection.objects.values_list("name", flat=True))


@pytest.fixture
def batch(collection):
    Collection.objects.create(name="Other")
    start_job(collection, "job", finish)
    return claim_batch()


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_the_holder_writes(batch, write):
    with fenced(batch):
        assert write()
    assert names() != ["Other", "Papers"]


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_one_that_was_taken_over_does_not(batch, write):
    take_over_from_the_dead()
    assert claim_batch()
    with fenced(batch), pytest.raises(Cancelled):
        write()
    assert names() == ["Other", "Papers"]


def test_nor_does_what_was_to_follow_its_commit_happen(batch):
    cancel_job(batch.job_id)
    happened = []
    with fenced(batch), pytest.raises(Cancelled), transaction.atomic():
        transaction.on_commit(lambda: happened.append(True))
    with transaction.atomic():
        Collection.objects.create(name="Later")
    assert not happened


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer")
def test_a_claim_can_be_lost_in_the_middle_of_a_transaction(batch):
    def cancel():
        cancel_job(batch.job_id)
        connection.close()

    with fenced(batch), pytest.raises(Cancelled), transaction.atomic():
        Collection.objects.create(name="New")
        with ThreadPoolExecutor(1) as pool:
            pool.submit(cancel).result()
    assert names() == ["Other", "Papers"]


def test_people_are_not_made_twice_by_a_worker_that_comes_back(collection):
    make_document(collection, authors=["Ann Lee", "Bo Chen"])
    while not (batch := claim_batch()).step.startswith("people."):
        run_batch(batch)
    stalls = [True]

    def take_over():
        take_over_from_the_dead()
        work_until_idle()
        connection.close()

    def stall_before_writing(execute, sql, params, many, context):
        begins = sql.startswith(("BEGIN", "INSERT")) or context["connection"].in_atomic_block
        if stalls and begins and stalls.pop():
            with ThreadPoolExecutor(1) as pool:
                pool.submit(take_over).result()
        return execute(sql, params, many, context)

    with connection.execute_wrapper(stall_before_writing):
        run_batch(batch)
    assert not stalls
    assert sorted(Person.objects.values_list("name", flat=True)) == ["Ann Lee", "Bo Chen"]
