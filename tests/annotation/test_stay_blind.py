import re

import pytest
from django.urls import get_resolver, reverse

from annotation.campaigns import import_labels, set_open
from annotation.gold import freeze, gold_of
from annotation.judgements import review_of
from corpus.access import is_blinded
from corpus.documents import add_records
from corpus.readers.keywords import move_keyword_line
from corpus.readers.record import Record
from groups.changes import create_group
from tests.annotation.helpers import annotation_of, campaign_of, judge
from tests.factories import make_document, run_jobs

SECRETS = re.compile("(supplied|imported|solo|colleague)secret")


@pytest.fixture
def labelled(collection, colleague):
    record = Record(
        title="Tidal turbines",
        abstract="Tidal turbines feed the island grid.\nKeywords: suppliedsecret, ebb power",
        keyphrases_by={"x": ["importedsecret"], "y": ["tide"]},
    )
    move_keyword_line(record)
    (document,) = add_records(collection, [record])
    run_jobs()
    judge(review_of(document, colleague), ["solosecret"])
    return document


def addresses(ids):
    """Every page, of any app, that is about one of these objects."""
    for entry in get_resolver().reverse_dict.values():
        path, parameters = entry[0][0]
        if parameters == ["pk"]:
            yield from (f"/{path % {'pk': pk}}" for pk in ids.get(path.split("/")[0], ()))


def secrets_seen(client, paths):
    return {
        found
        for path in paths
        for found in SECRETS.findall(client.get(path).getvalue().decode(errors="replace"))
    }


def test_no_page_tells_even_a_manager_who_annotates_until_the_campaign_closes(
    collection, labelled, manager, colleague, client_of
):
    imported, campaign = (
        import_labels(collection, "Labels"),
        campaign_of(collection, manager, colleague),
    )
    item = campaign.items.get()
    judge(annotation_of(item, colleague), ["colleaguesecret"])
    own = judge(annotation_of(item, manager), ["island grid"])
    judge(review_of(labelled, manager), ["island grid"])
    imported.rule = campaign.rule = "union"
    ids = {
        "collections": [collection.pk],
        "documents": [labelled.pk],
        "campaigns": [campaign.pk, imported.pk],
        "items": list(collection.items.values_list("pk", flat=True)),
        "annotations": [own.pk],
        "gold": [freeze(each, each.name, None).pk for each in (campaign, imported)],
    }
    client, paths = client_of(manager), set(addresses(ids))
    assert secrets_seen(client, paths) == set()
    search = client.get(reverse("documents", args=[collection.pk]), {"q": "suppliedsecret"})
    assert labelled.get_absolute_url() not in search.text
    assert "data-phrase" not in client.get(labelled.get_absolute_url()).text
    set_open(campaign, False)
    opened = [
        labelled.get_absolute_url(),
        *(each.get_absolute_url() for each in collection.items.all()),
    ]
    assert secrets_seen(client, opened) == {"supplied", "imported", "solo", "colleague"}


def test_gold_as_data_leaves_out_and_counts_what_is_hidden(
    collection, labelled, annotator, curator
):
    campaign_of(collection, annotator)
    for source in ("supplied", "reviewed"):
        gold = gold_of(collection, source, annotator)
        assert (gold.items, gold.hidden) == ([], 1)
        assert len(gold_of(collection, source, curator).items) == 1


def test_annotating_a_person_hides_the_labels_of_their_papers(collection, annotator):
    papers = [
        make_document(collection, f"Paper by {name}", [name])
        for name in ("Ann Lee", "Bo Wu", "Cy Fox")
    ]
    run_jobs()
    people = collection.people.exclude(name="Cy Fox").values_list("pk", flat=True)
    campaign_of(collection, annotator, groups=[create_group(collection, "Lab", "person", people)])
    assert [is_blinded(annotator, paper) for paper in papers] == [True, True, False]
