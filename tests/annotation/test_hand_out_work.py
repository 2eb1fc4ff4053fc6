from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.claims import claim
from annotation.judgements import record
from annotation.labels.sheet import SheetCommand
from annotation.models import Annotation, Judgement
from common.errors import InputError
from corpus.accounts import issue_token
from corpus.models import Role, User
from tests.annotation.helpers import campaign_of, judge, send
from tests.factories import make_document, make_user


@pytest.fixture
def campaign(collection, annotator, colleague):
    for title in ("Ebb", "Flood"):
        make_document(collection, title)
    return campaign_of(collection, annotator, colleague, per_item=1)


def expire(annotation):
    Annotation.objects.filter(pk=annotation.pk).update(claimed_until=timezone.now())


def test_next_resumes_unfinished_work_and_then_goes_on(campaign, annotator):
    first = claim(campaign, annotator)
    assert claim(campaign, annotator) == first
    expire(first)
    assert claim(campaign, annotator) == first
    judge(first, ["salt"])
    assert judge(claim(campaign, annotator), ["salt"]).item != first.item
    assert claim(campaign, annotator) is None


def test_an_expired_claim_goes_to_someone_else_and_its_work_is_kept(campaign, annotator, colleague):
    idle = judge(claim(campaign, annotator), ["salt"], finish=False)
    expire(idle)
    assert claim(campaign, colleague).item == idle.item
    assert claim(campaign, annotator).item != idle.item
    assert idle.judgements.count() == 1


def test_a_skipped_item_is_free_for_others_and_not_offered_again(campaign, annotator, colleague):
    skipped = claim(campaign, annotator)
    record(skipped, [SheetCommand("skip")])
    assert claim(campaign, annotator).item != skipped.item
    assert claim(campaign, colleague).item == skipped.item


def test_only_its_annotators_get_work(campaign, manager):
    with pytest.raises(InputError, match="not one of its annotators"):
        claim(campaign, manager)


def test_the_dashboard_shows_progress_time_and_flags(campaign, annotator, curator, client_of):
    flag = SheetCommand("flag", other="Is this a duplicate?", milliseconds=75_000)
    record(claim(campaign, annotator), [flag, SheetCommand("finish")])
    page = client_of(curator).get(campaign.get_absolute_url()).text
    assert all(part in page for part in ("1 of 2", "1 min 15 s", "Is this a duplicate?", ">ben<"))


@pytest.mark.django_db(transaction=True)
def test_twenty_at_once_lose_nothing_and_get_no_item_too_often(collection, client_of):
    people = [make_user(f"person{number}", collection, Role.ANNOTATOR) for number in range(20)]
    for number in range(12):
        make_document(collection, f"Paper {number}")
    campaign = campaign_of(collection, *people, per_item=3, unaided_percent=100)
    clients, together = {person: client_of(person) for person in people}, Barrier(len(people))

    def work(person):
        client, sent = clients[person], []
        together.wait()
        while (
            url := client.post(reverse("campaign_next", args=[campaign.pk])).url
        ) != campaign.get_absolute_url():
            pk = int(url.split("/")[-2])
            commands = [{"kind": "add", "phrase": word, "id": word} for word in ("ebb", "flood")]
            for batch in (commands[:1], [*commands, {"kind": "finish"}]):
                assert send(client, person, "annotation_act", pk, *batch).status_code == 200
            sent += [(pk, "ebb"), (pk, "flood")]
        connection.close()
        return sent

    with ThreadPoolExecutor(len(people)) as threads:
        sent = [each for own in threads.map(work, people) for each in own]
    assert sorted(Judgement.objects.values_list("annotation", "phrase")) == sorted(sent)
    assert list(Counter(Annotation.objects.values_list("item", flat=True)).values()) == [3] * 12


def test_the_overview_leads_to_work_only_while_some_is_left(campaign, annotator, viewer, client_of):
    def is_offered(user):
        page = client_of(user).get(campaign.collection.get_absolute_url()).text
        return reverse("campaign_next", args=[campaign.pk]) in page

    assert not is_offered(viewer)
    for _ in campaign.items.all():
        assert is_offered(annotator)
        judge(claim(campaign, annotator), ["salt"])
    assert not is_offered(annotator)


def test_a_complete_campaign_leads_its_curator_to_the_gold(campaign, annotator, curator, client_of):
    url = campaign.get_absolute_url()
    assert "Every item is complete" not in client_of(curator).get(url).text
    while annotation := claim(campaign, annotator):
        judge(annotation, ["salt"])
    assert "Every item is complete" in client_of(curator).get(url).text
    assert "Next item" not in client_of(annotator).get(url).text


def test_a_skip_that_stalls_is_explained_and_can_be_taken_back(
    campaign, annotator, colleague, curator, client_of
):
    def page_for(user):
        return client_of(user).get(campaign.get_absolute_url()).text

    record(skipped := claim(campaign, annotator), [SheetCommand("skip")])
    assert "cannot be completed" not in page_for(curator)
    record(claim(campaign, colleague), [SheetCommand("skip")])
    judge(claim(campaign, colleague), ["salt"])
    assert claim(campaign, annotator) is None
    assert "1 item cannot be completed" in page_for(curator)
    assert "skipped by anna, ben" in page_for(curator)
    assert "You skipped these" in page_for(annotator)
    assert "skipped by" not in page_for(annotator)
    token = {"Authorization": f"Bearer {issue_token(curator, 'test')}"}
    assert Client(headers=token).get(f"/api/v1/campaigns/{campaign.pk}").json()["stalled"] == 1

    client_of(curator).post(reverse("campaign_state", args=[campaign.pk]), {"offer_again": ""})
    assert "cannot be completed" not in page_for(curator)
    assert judge(claim(campaign, annotator), ["salt"]) == skipped
    assert "Every item is complete" in page_for(curator)


@pytest.mark.parametrize("cause", ["disabled", "removed", "demoted"])
def test_an_annotator_who_can_no_longer_work_is_named(
    campaign, annotator, colleague, curator, client_of, cause
):
    campaign.per_item = 2
    campaign.save()
    judge(claim(campaign, colleague), ["salt"])
    if cause == "disabled":
        User.objects.filter(pk=colleague.pk).update(is_active=False)
    elif cause == "removed":
        colleague.seats.all().delete()
    else:
        colleague.seats.update(role=Role.VIEWER)
    page = client_of(curator).get(campaign.get_absolute_url()).text
    assert "1 item cannot be completed" in page and "ben cannot annotate here" in page
