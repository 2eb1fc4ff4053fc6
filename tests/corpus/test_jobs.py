import psutil
from django.urls import reverse
from django.utils import timezone

from corpus.jobs.batches import (
    ATTEMPTS_ALONE,
    INTERRUPTIONS,
    claim_batch,
    run_batch,
    work_until_idle,
)
from corpus.jobs.control import cancel_job, retry_job, start_job
from corpus.jobs.workers import take_over_from_the_dead
from corpus.models import Job, State, Worker
from tests.corpus.job_steps import broken, noted, plan


def start(collection, items, title="job", size=2, **options):
    return start_job(collection, title, plan, {"items": items, "size": size}, **options)


def state_of(job):
    job.refresh_from_db()
    return job.state, job.done, job.failed, job.total


def test_steps_run_one_after_another(collection):
    job = start(collection, list("abcde"))
    work_until_idle()
    assert noted() == [*"abcde", "finished job"]
    assert state_of(job) == (State.DONE, 5, 0, 5)


def test_a_bad_item_fails_alone_and_shows_its_reason(collection, viewer, client_of):
    job = start(collection, ["a", "bad", "c"], size=3)
    work_until_idle()
    assert noted() == ["a", "c", "finished job"]
    assert state_of(job) == (State.DONE, 2, 1, 3)
    assert "This one is bad." in client_of(viewer).get(job.get_absolute_url()).text


def test_a_failed_plan_fails_the_job(collection):
    job = start_job(collection, "job", broken)
    work_until_idle()
    assert state_of(job)[0] == State.FAILED
    assert job.error == "Nothing to plan."


def test_a_short_job_does_not_wait_for_a_long_one(collection):
    start(collection, [f"long {i}" for i in range(20)], "long")
    run_batch(claim_batch())
    start(collection, ["short"], "short")
    work_until_idle()
    assert noted().index("finished short") < noted().index("long 10")


def test_a_cancelled_job_resumes_where_it_stopped(collection, curator, client_of):
    job = start(collection, list("abcd"))
    run_batch(claim_batch())
    run_batch(claim_batch())
    client_of(curator).post(reverse("job_cancel", args=[job.pk]))
    work_until_idle()
    assert (noted(), state_of(job)) == (["a", "b"], (State.CANCELLED, 2, 0, 4))
    client_of(curator).post(reverse("job_retry", args=[job.pk]))
    work_until_idle()
    assert (noted(), state_of(job)) == ([*"abcd", "finished job"], (State.DONE, 4, 0, 4))


def test_a_batch_that_ends_after_a_cancel_and_retry_counts_once(collection):
    job = start(collection, list("ab"))
    run_batch(claim_batch())
    late = claim_batch()
    cancel_job(job.pk)
    retry_job(job.pk)
    run_batch(late)
    work_until_idle()
    assert state_of(job) == (State.DONE, 2, 0, 2)


def test_a_silent_worker_s_batch_is_given_to_another_worker(collection):
    job = start(collection, list("ab"))
    worker = Worker.objects.create(name="one", processes=1, seen_at=timezone.now())
    lost = claim_batch(worker="one")
    take_over_from_the_dead()
    assert claim_batch() is None
    worker.forget()
    take_over_from_the_dead()
    work_until_idle()
    run_batch(lost)
    assert state_of(job) == (State.DONE, 2, 0, 2)


def test_attempts_are_capped(collection):
    job = start(collection, ["a"])
    for _ in range(INTERRUPTIONS + ATTEMPTS_ALONE):
        assert claim_batch()
        take_over_from_the_dead()
    assert state_of(job)[0] == State.FAILED
    assert "worker stopped" in job.error


def test_an_unstarted_twin_is_reused_and_a_started_one_is_followed(collection):
    first = start(collection, ["a"], key="same")
    assert start(collection, ["a"], key="same") == first
    batch = claim_batch()
    second = start(collection, ["a"], key="same")
    assert (second != first, second.state, claim_batch()) == (True, State.WAITING, None)
    run_batch(batch)
    work_until_idle()
    assert not Job.objects.active()


def test_a_job_waits_for_the_keys_it_names_even_if_they_are_cancelled(collection):
    first = start(collection, ["a"], key="import")
    second = start(collection, ["b"], after=["import"])
    assert second.state == State.WAITING
    cancel_job(first.pk)
    work_until_idle()
    assert noted() == ["b", "finished job"]


def test_pages_and_the_health_check_say_when_no_worker_lives(viewer, client_of, monkeypatch):
    client = client_of(viewer)
    monkeypatch.setattr("corpus.views.context.WORKER_DUE", float("inf"))
    assert "No worker is running" not in client.get("/").text
    monkeypatch.setattr("corpus.views.context.WORKER_DUE", 0)
    assert "No worker is running" in client.get("/").text
    assert client.get("/healthz").status_code == 503
    Worker.objects.create(name="one", processes=1, seen_at=timezone.now())
    assert "No worker is running" not in client.get("/").text
    assert client.get("/healthz").status_code == 200


def test_an_item_that_kills_a_real_worker_fails_alone(impatient, worker, collection, wait_until):
    job = start(collection, ["a", "deadly", "c"], size=3)
    wait_until(lambda: state_of(job)[0] == State.DONE)
    assert noted() == ["a", "c", "finished job"]
    assert "worker stopped" in job.batches.get().error


def test_work_goes_on_after_idle_processes_are_killed(impatient, worker, collection, wait_until):
    first = start(collection, ["a"], "first")
    wait_until(lambda: state_of(first)[0] == State.DONE)
    for process in psutil.Process(worker.pid).children():
        if "spawn_main" in " ".join(process.cmdline()):
            process.kill()
    second = start(collection, ["b"], "second")
    wait_until(lambda: state_of(second)[0] == State.DONE)
    assert noted()[-2:] == ["b", "finished second"]
