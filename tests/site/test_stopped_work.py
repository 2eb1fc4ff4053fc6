import re

import pytest
from django.urls import reverse

from corpus.jobs.batches import work_until_idle
from corpus.jobs.control import cancel_job, end
from corpus.models import State
from corpus.pipeline import stopped
from extraction import results
from extraction.results import KEYPHRASES
from extraction.runs import AUTOMATIC
from groups.changes import create_group
from groups.knowledge import GROUPS
from groups.models import Kind
from groups.origins import start_clustering
from tests.factories import make_document, run_jobs

CANCELLED = "Find keyphrases</a> was cancelled"


@pytest.fixture
def papers(collection, monkeypatch):
    monkeypatch.delitem(AUTOMATIC, "rva")
    return [make_document(collection, f"Tides {n}", [f"Ann Lee{n}"]) for n in "abcd"]


@pytest.fixture
def cancelled(collection, papers):
    cancel_job(collection.jobs.get(key=KEYPHRASES).pk)
    run_jobs()


def retry_address(page):
    return re.search(r'action="(/jobs/\d+/retry/)"', page)[1]


def test_each_page_says_that_extraction_was_cancelled_and_offers_to_go_on(
    collection, papers, cancelled, curator, client_of
):
    client = client_of(curator)
    names = ("collection", "documents", "phrases", "directory", "groups", "experts", "exports")
    addresses = [reverse(name, args=[collection.pk]) for name in names]
    addresses.append(papers[0].get_absolute_url())
    assert [address for address in addresses if CANCELLED not in client.get(address).text] == []
    client.post(retry_address(client.get(addresses[2]).text))
    run_jobs()
    page = client.get(addresses[2]).text
    assert CANCELLED not in page
    assert "tidal turbines" in page.lower()


def test_a_viewer_is_told_whom_to_ask_and_the_public_nothing(
    collection, cancelled, viewer, client, client_of
):
    collection.published = True
    collection.save()
    page = client_of(viewer).get(reverse("documents", args=[collection.pk])).text
    assert "A curator can set it going again" in page
    assert "/retry/" not in page
    assert CANCELLED not in client.get(reverse("directory", args=[collection.pk])).text


def test_a_later_job_takes_up_the_work(collection, cancelled):
    assert len(stopped(collection)) == 1
    make_document(collection, "Waves")
    assert not stopped(collection)


def test_the_list_of_documents_leads_to_those_that_failed(
    collection, papers, curator, client_of, monkeypatch
):
    monkeypatch.setattr(results, "result_for", lambda *arguments: 1 / 0)
    work_until_idle()
    page = client_of(curator).get(reverse("documents", args=[collection.pk])).text
    assert "4 failed" in page
    assert retry_address(page)


def test_a_group_and_a_clustering_show_their_own_stopped_jobs(
    collection, papers, curator, client_of
):
    run_jobs()
    client = client_of(curator)
    group = create_group(collection, "Sea", Kind.DOCUMENT, [paper.pk for paper in papers])
    cancel_job(collection.jobs.get(key=GROUPS).pk)
    client.post(retry_address(client.get(group.get_absolute_url()).text))
    run_jobs()
    assert "/retry/" not in client.get(group.get_absolute_url()).text
    end(start_clustering(collection, Kind.DOCUMENT), State.FAILED, "Out of memory")
    assert "Out of memory" in client.get(reverse("groups", args=[collection.pk])).text
