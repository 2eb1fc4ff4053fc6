"""Every result follows its inputs, or says that it is behind."""

import html
import json
import re
from importlib import import_module

import numpy as np
import pytest
from django.apps import apps
from django.urls import reverse

from corpus.documents import edit_document, save_settings
from corpus.jobs.control import cancel_job
from corpus.models import Job
from extraction import results
from extraction.arrays import pack
from extraction.methods import Settings
from extraction.models import Result, StoredAnalysis
from extraction.ranker.analysis import ANALYSIS_VERSION, analyse
from extraction.recipes import recipe_of, settings_of
from extraction.runs import start_run
from extraction.stop_phrases import SoughtPhrases
from tests.factories import make_document, run_jobs, start_as_upgraded

SEEDS = "Seed banks store wheat. Seed banks stay cold, and the wheat lasts for decades."
BEES = "Honey bees visit clover fields. Honey bees dance, and the clover fields bloom."
ICE = "Ice cores record past climate. Ice cores are drilled through the glacier."


@pytest.fixture
def papers(collection):
    tides, seeds = make_document(collection), make_document(collection, "Seeds", abstract=SEEDS)
    run_jobs()
    return tides, seeds


@pytest.fixture
def tfidf(collection, papers):
    run = start_run(collection, "tfidf", Settings())
    run_jobs()
    return run


@pytest.fixture
def ranked(monkeypatch):
    """The documents that any method has been applied to since."""
    seen, result_for = set(), results.result_for
    monkeypatch.setattr(results, "result_for", lambda *all: seen.add(all[2]) or result_for(*all))
    return seen


def stop(collection, *phrases):
    collection.stop_phrases = "\n".join(phrases)
    save_settings(collection, ["stop_phrases"])


def keys_of(document):
    return {k["key"] for result in document.results.all() for k in result.keyphrases}


def exported(client, run):
    address = reverse("export_keyphrases", args=[run.collection_id])
    answer = client.get(address, {"run": run.pk, "format": "jsonl"})
    return [json.loads(line) for line in b"".join(answer.streaming_content).splitlines()]


def test_a_run_follows_a_stop_phrase_an_edit_and_a_new_document(
    collection, papers, tfidf, viewer, client_of
):
    client = client_of(viewer)
    stop(collection, "rotor bearings")
    edit_document(papers[1].pk, {"title": "Bees", "abstract": BEES})
    make_document(collection, "Ice", abstract=ICE)
    page = client.get(tfidf.get_absolute_url()).text
    assert "Find keyphrases" in page and "The text has changed since" in page
    assert "have changed since" in exported(client, tfidf)[1]["notice"]

    run_jobs()
    page, rows = client.get(tfidf.get_absolute_url()).text, exported(client, tfidf)
    for shown in (page.lower(), json.dumps(rows).lower()):
        assert "honey bees" in shown and "ice cores" in shown
        assert "rotor" not in shown and "seed bank" not in shown
        assert "changed since" not in shown and "find keyphrases" not in shown
    links = re.findall(r'class="chip" href="([^"]+)"', page)
    assert len(links) > 9
    assert not [link for link in links if "of 0 documents" in client.get(html.unescape(link)).text]


def test_a_stop_phrase_redoes_only_the_texts_that_hold_it(collection, papers, tfidf, ranked):
    stop(collection, "quantum gravity")
    run_jobs()
    assert not ranked
    stop(collection, "quantum gravity", "Seed Bank")
    assert "seed bank" not in results.analysis_of(papers[1]).keys
    run_jobs()
    assert ranked == {papers[1]} and "seed bank" not in keys_of(papers[1])
    stop(collection)
    run_jobs()
    assert ranked == {papers[1]} and "seed bank" in results.analysis_of(papers[1]).keys


def test_a_stop_phrase_that_comes_while_a_text_is_ranked_is_not_missed(collection, monkeypatch):
    paper, result_for = make_document(collection), results.result_for
    meanwhile = lambda *all: stop(collection, "rotor bearings") or result_for(*all)  # noqa: E731
    monkeypatch.setattr(results, "result_for", meanwhile)
    run_jobs()
    assert "tidal turbine" in keys_of(paper) and "rotor bearing" not in keys_of(paper)


@pytest.mark.parametrize("phrase", ["Real time system", "bees, wasps", "C++", "Müller's rule"])
def test_a_phrase_is_found_however_the_text_writes_it(collection, phrase):
    text = "Real-time systems in C++ count the bees, wasps and ants, by Müller’s rule."
    analysis = analyse(make_document(collection, abstract=text, language="en").as_record())
    assert SoughtPhrases([phrase]).may_be_in(analysis)
    assert not SoughtPhrases([f"{phrase} theory"]).may_be_in(analysis)


def test_a_run_catches_up_with_what_came_during_its_own_job(collection, papers, monkeypatch):
    run, result_for, late = start_run(collection, "singlerank", Settings()), results.result_for, []

    def meanwhile(*all):
        late[:] = late or [make_document(collection, "Ice", abstract=ICE)]
        return result_for(*all)

    monkeypatch.setattr(results, "result_for", meanwhile)
    run_jobs()
    assert run.results.count() == 3


def test_a_cancelled_run_stays_cancelled(collection, papers):
    run = start_run(collection, "singlerank", Settings())
    cancel_job(run.job_id)
    make_document(collection, "Ice", abstract=ICE)
    start_as_upgraded()
    run_jobs()
    assert not run.results.exists()


def test_a_run_whose_model_is_outdated_keeps_its_results_and_says_so(
    collection, papers, viewer, client_of
):
    old = collection.runs.create(name="Old", method="ranker", model=pack(version=np.array("0")))
    Result.objects.filter(run__method="rva", document=papers[0]).update(run=old)
    edit_document(papers[0].pk, {"abstract": BEES})
    run_jobs()
    page = client_of(viewer).get(old.get_absolute_url()).text
    assert "no longer follow" in page and "The text has changed since" in page


def test_an_upgrade_redoes_only_what_was_behind_already(collection, papers, tfidf, ranked):
    stop(collection, "peer review")
    run_jobs()
    StoredAnalysis.objects.update(recipe=recipe_of(ANALYSIS_VERSION, ["peer review"]))
    stamps = list(StoredAnalysis.objects.values_list("stamp", "data"))
    for run in collection.runs.all():
        version = run.results.first().provenance["model_version"]
        run.results.update(recipe=recipe_of(version, settings_of(run).to_dict()))
    behind = recipe_of(version, settings_of(tfidf, stop_phrases="").to_dict())
    tfidf.results.filter(document=papers[0]).update(recipe=behind)
    import_module("extraction.migrations.0004_stable_recipes").rename_recipes(apps, None)
    assert not results.unanalysed(collection.documents.all())
    start_as_upgraded()
    assert Job.objects.active()
    run_jobs()
    assert ranked == {papers[0]}
    assert list(StoredAnalysis.objects.values_list("stamp", "data")) == stamps
