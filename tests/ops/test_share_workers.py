"""How Celery is given batches, and what a worker's crashes are blamed on."""

import shutil
import subprocess
import sys
from datetime import timedelta

import psutil
import pytest
from django.db import connection
from django.utils import timezone
from kombu import Connection

from benchmarks.servers import Redis
from corpus.jobs.batches import ATTEMPTS_ALONE, claim_batch, run_batch
from corpus.jobs.control import start_job
from corpus.jobs.folder_broker import Transport
from corpus.jobs.queues import BATCHES, SMALL_JOBS
from corpus.jobs.workers import retry_lost_tasks, send_again, take_over_from_the_dead
from corpus.models import Batch, Collection, Job, State, Worker
from kpsite.celery import app
from tests.corpus.job_steps import finish, linger, noted, plan, take_memory


@pytest.fixture
def one_process(db):
    return Worker.objects.create(name="one", processes=1, seen_at=timezone.now())


@pytest.fixture
def messages(transactional_db, one_process):
    """Takes what the real broker holds on a queue, and gives the batches' ids."""
    with app.connection_for_read() as broker:

        def take(name):
            queue = app.amqp.queues[name](broker.default_channel)
            return [each.decode()[0][0] for each in iter(lambda: queue.get(no_ack=True), None)]

        take(BATCHES), take(SMALL_JOBS)
        yield take


def kill_process():
    assert claim_batch(worker="one", task="its task")
    retry_lost_tasks("one", set)


def kill_worker():
    assert claim_batch(worker="gone")
    take_over_from_the_dead()


def test_a_job_has_a_few_messages_out_at_a_time(collection, messages):
    job = start_job(collection, "Large", plan, {"items": list(range(100))})
    [planning] = messages(SMALL_JOBS)
    run_batch(claim_batch(planning))
    first, second = messages(BATCHES)
    run_batch(claim_batch(first))
    assert claim_batch(first) is None
    assert messages(BATCHES) == [second + 1]
    Worker.objects.update(processes=3)
    run_batch(claim_batch(second))
    assert len(messages(BATCHES)) == 3
    assert job.batches.filter(state=State.QUEUED).count() == 4


def test_a_lost_message_is_sent_again_once_a_process_is_idle(collection, messages):
    start_job(collection, "Slow", linger)
    start_job(collection, "Small", finish)
    slow, small = messages(BATCHES), messages(SMALL_JOBS)

    def sent_after(seconds, idle):
        Batch.objects.update(due_at=timezone.now() - timedelta(seconds=seconds))
        send_again(idle)
        return messages(BATCHES), messages(SMALL_JOBS)

    assert sent_after(-5, idle=2) == sent_after(1, idle=0) == ([], [])
    assert sent_after(1, idle=1) == ([], small)
    assert sent_after(1, idle=2) == sent_after(3600, idle=0) == (slow, small)


def test_slow_steps_cannot_keep_a_small_job_waiting(worker, collection, wait_until):
    for title in ("First", "Second"):
        start_job(collection, title, linger)
    wait_until(noted)
    for title in ("Small", "Smaller"):
        start_job(collection, title, finish)
    wait_until(lambda: len(noted()) >= 3)
    assert sorted(noted()) == ["began First", "finished Small", "finished Smaller"]
    Collection.objects.create(name="First")
    wait_until(lambda: "began Second" in noted())


@pytest.fixture
def own_redis(worker_environment):
    """The test's own messages go elsewhere, so each is as good as lost."""
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    (redis := Redis()).start()
    worker_environment["CELERY_BROKER_URL"] = redis.url
    yield redis
    redis.stop()


def test_work_goes_on_after_a_restart_of_redis(
    own_redis, impatient, worker, collection, wait_until
):
    start_job(collection, "First", linger)
    wait_until(noted)
    own_redis.stop()
    own_redis.start()
    start_job(collection, "Small", finish)
    wait_until(lambda: "finished Small" in noted())
    start_job(collection, "Smaller", finish)
    wait_until(lambda: "finished Smaller" in noted())
    assert noted() == ["began First", "finished Small", "finished Smaller"]


def test_a_batch_whose_task_is_at_hand_is_left_alone(collection, one_process):
    start_job(collection, "Training", linger)
    claim_batch(worker="one", task="its task")
    retry_lost_tasks("one", lambda: {"its task"})
    assert Batch.objects.get().state == State.RUNNING


def test_a_long_step_is_blamed_for_its_own_crashes_only(collection, one_process):
    job = start_job(collection, "Training", linger)
    for _ in range(2 * ATTEMPTS_ALONE):
        kill_worker()
    for _ in range(ATTEMPTS_ALONE):
        kill_process()
    job.refresh_from_db()
    assert job.state == State.FAILED


def test_a_long_step_outlives_a_spell_of_kills_of_every_kind(collection, one_process):
    job = start_job(collection, "Training", linger)
    for kill in range(24):
        (kill_process if kill % 4 else kill_worker)()
    job.refresh_from_db()
    assert job.is_active


def test_a_long_step_that_keeps_dying_waits_ever_longer(collection, messages, settings):
    start_job(collection, "Training", linger)
    messages(BATCHES)
    for spells in (0, 0, 1, 2, 4):
        kill_worker()
        assert len(messages(BATCHES)) == (spells == 0)
        rest = (Batch.objects.get().due_at - timezone.now()).total_seconds()
        assert round(rest / settings.JOB_SILENCE_SECONDS) == spells


def test_a_worker_that_is_told_to_stop_signs_off(worker_environment, wait_until):
    command = [sys.executable, "-m", "kpsite", "worker"]
    with subprocess.Popen(command, env=worker_environment) as worker:
        try:
            wait_until(Worker.objects.exists)
        finally:
            worker.terminate()
    assert not Worker.objects.exists()


def test_a_process_that_has_grown_large_is_replaced_and_no_other(
    impatient, worker, collection, wait_until
):
    start_job(collection, "Sibling", linger)
    wait_until(noted)
    start_job(collection, "Large", take_memory)
    [pid] = wait_until(lambda: noted()[1:])
    wait_until(lambda: not psutil.pid_exists(int(pid)))
    start_job(collection, "Next", finish)
    wait_until(lambda: "finished Next" in noted())
    Collection.objects.create(name="Sibling")
    wait_until(lambda: not Job.objects.active().exists())
    assert noted() == ["began Sibling", pid, "finished Next"]
    assert {job.state for job in Job.objects.all()} == {State.DONE}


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
