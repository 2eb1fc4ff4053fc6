import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.gold import freeze
from annotation.models import Campaign
from tests.annotation.helpers import annotation_of, campaign_of, judge
from tests.factories import make_document


@pytest.fixture
def start(collection, manager, annotator, client_of):
    def post(user=manager, **changes):
        values = {"name": "Round", "annotators": [annotator.pk], "per_item": 1}
        values |= {"claim_minutes": 30, "unaided_percent": 0} | changes
        return client_of(user).post(reverse("campaign_new", args=[collection.pk]), values)

    return post


def test_a_manager_samples_the_documents_with_a_tag(collection, start, curator):
    for number in range(6):
        make_document(collection, f"Paper {number}", tags=["odd"] * (number % 2))
    assert start(curator).status_code == 403
    assert start(tag="odd", size=2).status_code == 302
    assert [item.document.tags for item in Campaign.objects.get().items.all()] == [["odd"]] * 2


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"tag": "none"}, "nothing to annotate"),
        ({"per_item": 2}, "no item could be completed"),
        ({"unaided_percent": 101}, "less than or equal to 100"),
    ],
)
def test_a_campaign_that_could_not_work_is_refused(document, start, changes, reason):
    assert reason in start(**changes).text
    assert not Campaign.objects.exists()


def test_an_outsider_cannot_be_an_annotator(document, start, outsider):
    assert "Select a valid choice" in start(annotators=[outsider.pk]).text


def test_no_pages_queries_grow_with_its_rows(collection, annotator, colleague, manager, client_of):
    def query_counts(size):
        for number in range(size):
            make_document(collection, f"Paper {number}")
        campaign = campaign_of(collection, annotator, colleague)
        for item in campaign.items.all():
            for user in (annotator, colleague):
                judge(annotation_of(item, user), [user.username])
        visits = [(manager, name, campaign) for name in ("campaign", "agreement", "disputes")]
        visits += [(annotator, "campaign", campaign), (manager, "campaigns", collection)]
        visits += [(manager, "gold_version", freeze(campaign, f"v{size}", manager))]
        for user, name, shown in visits:
            client = client_of(user)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(reverse(name, args=[shown.pk])).status_code == 200
            yield len(queries)

    assert list(query_counts(1)) == list(query_counts(3))
