from dataclasses import replace
from itertools import chain

import pytest

from corpus import pipeline
from corpus.jobs.batches import work_until_idle
from corpus.jobs.control import cancel_job, retry_job
from corpus.jobs.steps import Step
from corpus.models import State
from corpus.pipeline import IMPORT_JOB, Product, changed, pending, reconcile, stopped
from extraction.results import note_indexed
from tests.factories import run_jobs


@pytest.fixture
def asked():
    return []


@pytest.fixture
def line(monkeypatch, asked):
    """Flour makes dough, which is mixed and then proved, and dough makes bread."""

    def stage(name):
        return lambda collection: asked.append(name) or [Step(note_indexed, [0])]

    shown = {"title": "Bake", "page": "documents", "notice": "Loaves"}
    declared = [
        Product(name="dough", needs=["flour"], stages=[stage("mix"), stage("prove")], **shown),
        Product(name="bread", needs=["dough", "heat"], stages=[stage("bake")], **shown),
    ]
    monkeypatch.setattr(pipeline, "declared", lambda: declared)
    return declared


def test_each_product_comes_after_those_that_it_needs_and_has_a_name_of_its_own():
    names = [each.name for each in pipeline.declared() if isinstance(each, Product)]
    assert len(names) == len(set(names))
    for place, product in enumerate(pipeline.products().values()):
        assert set(names[place:]).isdisjoint(chain(product.needs, product.after))


def test_a_change_is_passed_down_in_order_and_is_pending_until_then(collection, line, asked):
    changed(collection, "heat")
    run_jobs()
    assert asked == ["bake"]
    changed(collection, "flour")
    changed(collection, "flour")
    changed(collection, "heat")
    assert pending(collection, "bread").key == "dough"
    run_jobs()
    assert asked == ["bake", "mix", "prove", "bake"]
    assert not pending(collection, "bread")


def test_nothing_is_built_during_an_import(collection, line, asked):
    running = collection.jobs.create(key=IMPORT_JOB, state=State.RUNNING)
    changed(collection, "flour")
    run_jobs()
    assert (asked, pending(collection, "bread")) == ([], running)


def test_a_cancelled_job_waits_for_a_retry_through_restarts(collection, line, asked):
    reconcile(collection)
    run_jobs()
    changed(collection, "flour")
    cancel_job((job := pending(collection, "dough")).pk)
    asked.clear()
    reconcile(collection)
    run_jobs()
    assert (asked, pending(collection, "bread")) == ([], job)
    assert stopped(collection) == [(job, "Loaves")]
    retry_job(job.pk)
    run_jobs()
    assert (asked, stopped(collection)) == (["mix", "prove", "bake"], [])


def test_a_stage_that_breaks_is_reported_and_goes_on_from_there(collection, line, asked):
    whole = line[0]
    line[0] = replace(whole, stages=[whole.stages[0], lambda collection: 1 / 0])
    changed(collection, "flour")
    work_until_idle()
    [(job, _)] = stopped(collection)
    line[0] = whole
    retry_job(job.pk)
    run_jobs()
    assert asked == ["mix", "prove", "bake"]


def test_a_start_builds_what_has_a_new_version_and_nothing_else(collection, line, asked):
    reconcile(collection)
    run_jobs()
    line[1] = replace(line[1], version=lambda: "sourdough")
    for _ in range(2):
        reconcile(collection)
        run_jobs()
    assert asked == ["mix", "prove", "bake", "bake"]


def test_a_page_learns_what_is_pending_from_two_queries(
    collection, line, django_assert_num_queries
):
    with django_assert_num_queries(2):
        assert not pending(collection, "bread")
