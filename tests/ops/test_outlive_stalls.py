"""Real workers that stall, or only seem to."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from django.db import connection, transaction

from corpus.jobs.batches import ATTEMPTS_ALONE
from corpus.jobs.control import start_job
from corpus.models import Batch, Collection, Job, State, Worker
from tests.corpus.job_steps import hold_lock, noted, plan, stall

on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="needs a server")


def all_done():
    return not Job.objects.active().exists()


def stopped_in(worker):
    children = psutil.Process(worker.pid).children()
    return [child for child in children if child.status() == psutil.STATUS_STOPPED]


def rename(collection):
    try:
        return Collection.objects.filter(pk=collection.pk).update(name="Renamed")
    finally:
        connection.close()


def test_a_process_that_stalls_in_a_transaction_is_killed(
    impatient, worker, collection, wait_until
):
    start_job(collection, "Stalling", stall, {"whole": False})
    [process] = wait_until(lambda: stopped_in(worker))
    assert rename(collection)
    wait_until(all_done)
    assert (noted(), process.is_running()) == (["went on"], False)


@on_postgresql
def test_a_stalled_worker_loses_its_locks_and_its_batch(
    impatient, start_worker, collection, wait_until
):
    first = start_worker()
    start_job(collection, "Stalling", stall, {"whole": True})
    wait_until(lambda: stopped_in(first))
    start_worker()
    assert rename(collection)
    wait_until(all_done)
    os.killpg(first.pid, signal.SIGCONT)
    wait_until(lambda: Worker.objects.alive().count() == 2)
    assert noted() == ["went on"]


def test_the_health_check_fails_while_writes_wait(
    transactional_db, collection, client, settings, wait_until
):
    settings.JOB_SILENCE_SECONDS = 1

    def health():
        try:
            return client.get("/healthz").json()["database"]
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        with transaction.atomic():
            collection.save()
            waiting = pool.submit(rename, collection)
            wait_until(lambda: not pool.submit(health).result())
        assert waiting.result()
    assert health()


def test_a_step_that_holds_the_lock_is_not_taken_for_dead(
    impatient, start_worker, collection, wait_until
):
    start_worker(), start_worker()
    start_job(collection, "Busy", hold_lock, {"seconds": 6})
    claims = set()

    def watch():
        claims.update(Batch.objects.exclude(claim="").values_list("claim", flat=True))
        assert Worker.objects.alive().exists()
        return all_done()

    wait_until(watch)
    assert (len(claims), noted()) == (1, ["held"])


@pytest.fixture
def short_limit(impatient, worker_environment, settings):
    settings.JOB_BATCH_SECONDS = 2
    worker_environment["KPSITE_JOB_BATCH_SECONDS"] = "2"


def test_an_item_that_never_ends_fails_alone(short_limit, worker, collection, wait_until):
    job = start_job(collection, "job", plan, {"items": ["a", "endless", "c"], "size": 3})
    wait_until(all_done)
    assert sorted(noted()) == ["a", "c", "finished job"]
    assert job.batches.get(state=State.FAILED).error == "It was given up after 2 seconds."


def test_a_process_that_ignores_the_limit_is_killed(short_limit, worker, collection, wait_until):
    job = start_job(collection, "job", plan, {"items": ["deaf"]})
    wait_until(lambda: job.batches.filter(items=["deaf"]).update(attempts=ATTEMPTS_ALONE))
    wait_until(all_done)
    assert noted() == ["finished job"]
    assert "worker stopped" in job.batches.get(state=State.FAILED).error
