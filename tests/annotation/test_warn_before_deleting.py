import pytest
from django.test import Client
from django.urls import reverse

from annotation.campaigns import delete_campaign
from corpus.accounts import issue_token
from evaluation.reports.job import start_report
from extraction.runs import AUTOMATIC
from tests.factories import run_jobs
from tests.worked_collection import add_member_campaign, add_work


@pytest.fixture
def world(collection, manager, annotator, monkeypatch):
    monkeypatch.delitem(AUTOMATIC, "rva")
    world = add_work(collection, manager, annotator)
    world.people_campaign, world.people_gold = add_member_campaign(world, annotator)
    return world


def test_each_page_says_what_was_made_with_the_thing(world, manager, client_of):
    collection, entry = world.collection, world.people_gold.entries.get()
    start_report(collection, "supplied")
    start_report(collection, "groups:document")
    run_jobs()
    run = collection.runs.create(name="Learned", method="ranker")
    collection.campaigns.filter(pk=world.campaign.pk).update(suggesting_run=run)
    said = {
        ("group_delete", entry.peers.group_id): ["campaign “People” goes on", "s gold” was made"],
        ("group_delete", world.groups[0].pk): ["1 report. The figures stay"],
        ("document_delete", world.documents[0].pk): [
            "judgements",
            "“First round” would lose this document",
            "“Gold” keeps a copy of the text",
            "reports. The figures stay",
        ],
        ("document_delete", entry.papers[-1][0]): ["“People” shows this paper", "s gold” keeps"],
        ("campaign_delete", world.campaign.pk): ["judgements", "“Gold” stays"],
        ("gold_version_delete", world.version.pk): ["1 gold version", "cannot be scored again"],
        ("predictions_delete", world.upload.pk): ["2 reports"],
        ("run_delete", run.pk): ["“First round” takes its suggestions from this run"],
    }
    for (name, pk), parts in said.items():
        page = client_of(manager).get(reverse(name, args=[pk])).text
        assert [part for part in parts if part not in page] == [], name
        assert "It holds no judgements" not in page


def test_nothing_that_gold_was_made_for_goes_unasked(world, manager, client_of):
    group, groups = world.people_gold.entries.get().peers.group, world.collection.groups
    delete_campaign(world.people_campaign)
    client_of(manager).post(reverse("group_delete", args=[group.pk]))
    api = Client(headers={"Authorization": f"Bearer {issue_token(manager, 'test')}"})
    refusal = api.delete(f"/api/v1/groups/{group.pk}")
    assert (refusal.status_code, "was made for this group" in refusal.text) == (409, True)
    assert api.delete(f"/api/v1/groups/{world.groups[1].pk}").status_code == 204
    assert api.delete(f"/api/v1/groups/{group.pk}?confirm=true").status_code == 204
    assert list(groups.all()) == world.groups[:1]
