"""A worker with one process and its spare, and what its crashes are blamed on."""

import subprocess
import sys
from datetime import timedelta

import psutil
import pytest
from django.db import connection
from django.utils import timezone
from kombu import Connection

from corpus.jobs import outcomes
from corpus.jobs.claiming import WORKER_NAME_VARIABLE, claim_batch
from corpus.jobs.control import start_job
from corpus.jobs.folder_broker import Transport
from corpus.jobs.watch import recover
from corpus.jobs.working import run_batch
from corpus.models import Batch, Job, State, Worker
from groups.refresh import train
from tests.corpus.job_steps import finish, noted, plan, take_memory


@pytest.fixture
def one_process(db, monkeypatch):
    monkeypatch.setenv(WORKER_NAME_VARIABLE, "one")
    return Worker.objects.create(name="one", processes=1, seen_at=timezone.now())


def crash(seconds_ago=3600):
    Batch.objects.update(heartbeat_at=timezone.now() - timedelta(seconds=seconds_ago))
    recover()


def test_trainings_cannot_keep_a_small_job_waiting(collection, one_process):
    first, _ = (start_job(collection, title, train) for title in ("First", "Second"))
    assert claim_batch().job == first
    assert claim_batch() is None
    small = start_job(collection, "Small", finish)
    assert claim_batch().job == small


def test_the_spare_process_leaves_large_jobs_alone(collection, one_process):
    start_job(collection, "Large", plan, {"items": list(range(100))})
    run_batch(claim_batch())
    start_job(collection, "Training", train)
    assert claim_batch().job.title == "Training"
    assert claim_batch() is None


def test_a_long_step_is_blamed_for_its_own_crashes_only(collection, one_process):
    job = start_job(collection, "Training", train)
    for _ in range(2 * outcomes.ATTEMPTS_ALONE):
        assert claim_batch()
        Worker.objects.all().delete()
        crash()
    one_process.save()
    for _ in range(outcomes.ATTEMPTS_ALONE):
        assert claim_batch()
        crash()
    job.refresh_from_db()
    assert job.state == State.FAILED


def test_a_long_step_outlives_a_spell_of_kills_of_every_kind(collection, one_process):
    job = start_job(collection, "Training", train)
    for kill in range(24):
        assert claim_batch()
        one_process.save()
        if kill % 4 == 0:
            Worker.objects.all().delete()
        crash()
    job.refresh_from_db()
    assert job.is_active


def test_a_long_step_that_keeps_dying_waits_ever_longer(collection, one_process, settings):
    start_job(collection, "Training", train)
    claim_batch()
    for silences in (1, 1, 2, 4):
        crash(silences * settings.JOB_SILENCE_SECONDS - 1)
        assert claim_batch() is None
        crash(silences * settings.JOB_SILENCE_SECONDS + 1)
        assert claim_batch()


def test_a_worker_that_is_told_to_stop_signs_off(worker_environment, wait_until):
    command = [sys.executable, "-m", "kpsite", "worker"]
    with subprocess.Popen(command, env=worker_environment) as worker:
        try:
            wait_until(Worker.objects.exists)
        finally:
            worker.terminate()
    assert not Worker.objects.exists()


def test_a_process_that_has_grown_large_is_replaced(worker, collection, wait_until):
    start_job(collection, "Large", take_memory)
    wait_until(noted)
    wait_until(lambda: not psutil.pid_exists(int(noted()[0])))
    start_job(collection, "Next", finish)
    wait_until(lambda: "finished Next" in noted())
    assert {job.state for job in Job.objects.all()} <= {State.DONE, State.RUNNING}


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only a server drops connections")
def test_a_worker_reconnects_to_the_database(worker, collection, wait_until):
    for round_ in range(3):
        for number in range(4):
            start_job(collection, f"{round_}.{number}", finish)
        wait_until(lambda: not Job.objects.active().exists())
        connection.cursor().execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    assert Job.objects.filter(state=State.DONE).count() == 12


def test_a_half_written_message_does_not_stop_the_embedded_broker(tmp_path):
    (tmp_path / "0_cut.work.msg").write_text('{"body": ')
    folders = {"data_folder_in": str(tmp_path), "data_folder_out": str(tmp_path)}
    with Connection(transport=Transport, transport_options=folders) as broker:
        queue = broker.SimpleQueue("work")
        queue.put("whole")
        assert queue.get(timeout=10).payload == "whole"
