import pytest
from django.urls import reverse

from annotation.campaigns import delete_campaign, import_labels
from annotation.claims import next_annotation
from annotation.disputes import rule_on
from annotation.gold import changes_since, freeze, gold_of
from annotation.items import peer_use
from annotation.judgements import record
from annotation.labels.consensus import choices_of
from annotation.labels.sheet import SheetCommand
from annotation.models import Judgement, PeerSnapshot
from common.errors import InputError
from corpus.documents import delete_document, edit_document
from corpus.people.decisions import merge
from groups.changes import create_group, set_members
from groups.models import StoredSummary
from tests.annotation.helpers import annotation_of, campaign_of, judge, make_courses
from tests.factories import make_document, run_jobs

LABELS = {"x": ["tides", "ebb", "neap"], "y": ["Tide", "ebb"], "z": ["tides", "flood"]}


def frozen(campaign, name="v1", **options):
    return gold_of(campaign.collection, f"version:{freeze(campaign, name, None, **options).pk}")


@pytest.fixture
def labelled(collection):
    make_document(collection, keyphrases_by=LABELS)
    return import_labels(collection, "Labels")


@pytest.mark.parametrize(
    ("rule", "phrases"),
    [
        ("union", ["tides", "ebb", "flood", "neap"]),
        ("majority", ["tides", "ebb"]),
        ("unanimity", ["tides"]),
    ],
)
def test_each_rule_merges_imported_labels(labelled, rule, phrases):
    labelled.rule = rule
    (item,) = frozen(labelled).items
    assert (item.phrases, item.suggested_by) == (phrases, None)


def test_one_persons_variants_bring_others_votes_together():
    by_annotator = {"x": [["support vector machine", "SVM"]], "y": [["SVMs"]], "z": [["kernel"]]}
    svm, kernel = choices_of(by_annotator, "en")
    assert (svm.variants, svm.chosen_by) == (["support vector machine", "SVMs"], ("x", "y"))
    assert not kernel.is_kept("majority")


def test_a_ruling_outranks_the_rule_and_leaves_the_originals(labelled, curator):
    item = labelled.items.get()
    for phrase, keep in (("flood", True), ("ebb", False), ("neap", True), ("neaps", None)):
        rule_on(item, phrase, keep, curator)
    with pytest.raises(InputError, match="not disputed"):
        rule_on(item, "tides", False, curator)
    (gold,) = frozen(labelled).items
    assert gold.phrases == ["tides", "flood"]
    assert gold.by_annotator["x"] == [["tides"], ["ebb"], ["neap"]]


def test_a_curator_sees_only_the_disputes_and_who_chose_what(
    labelled, curator, annotator, client_of
):
    url = labelled.items.get().get_absolute_url()
    page = client_of(curator).get(url).text
    assert "2 of 3: chosen by x, y" in page
    assert "Keep tides" not in page
    assert client_of(annotator).get(url).status_code == 403


def test_unfinished_items_are_left_out_and_counted(collection, annotator, colleague):
    make_courses(collection)
    campaign = campaign_of(collection, annotator, colleague)
    whole, half, begun = campaign.items.all()
    with pytest.raises(InputError, match="no gold yet"):
        frozen(campaign)
    for item, user in ((whole, annotator), (whole, colleague), (half, annotator)):
        judge(annotation_of(item, user), ["students"])
    judge(annotation_of(begun, annotator), ["students"], finish=False)
    assert [len(frozen(campaign).items), frozen(campaign, "v2", partial=True).unfinished] == [1, 1]
    with pytest.raises(InputError, match="another name"):
        frozen(campaign)


def test_frozen_gold_outlives_everything_and_says_what_has_changed(
    collection, document, annotator, manager, client_of
):
    campaign = campaign_of(collection, annotator)
    annotation = judge(annotation_of(campaign.items.get(), annotator), ["salt water"])
    gold = frozen(campaign)
    assert gold.items[0].texts == {document.pk: {"digest": document.digest, "revision": 1}}
    assert changes_since(collection, gold.items).texts == []
    record(annotation, [SheetCommand("reject", "salt water")])
    edit_document(document.pk, {"title": "Wave farms"})
    assert gold_of(collection, gold.source) == gold
    assert changes_since(collection, gold.items).texts == gold.items
    delete_document(document)
    delete_campaign(campaign)
    page = client_of(manager).get(collection.gold_versions.get().get_absolute_url()).text
    assert "salt water" in page
    assert "Text changed since" in page


def test_a_course_has_its_own_gold_and_peers_in_each_group(collection, annotator):
    learning, databases, deep = make_courses(collection)
    run_jobs()
    broad = create_group(collection, "Computing", "document", [learning.pk, databases.pk])
    narrow = create_group(collection, "AI", "document", [learning.pk, deep.pk])
    campaign = campaign_of(collection, annotator, groups=[broad, narrow])
    set_members(broad, [learning.pk, deep.pk])
    narrow.delete()
    StoredSummary.objects.update(version="older")
    in_broad, in_narrow = (
        campaign.items.get(document=learning, peers__name=name) for name in ("Computing", "AI")
    )
    judge(annotation_of(in_broad, annotator), ["neural networks"])
    judge(annotation_of(in_narrow, annotator), ["decision trees"])
    assert [
        peer_use(item, ["neural network"])["neural network"] for item in (in_broad, in_narrow)
    ] == [(0, 1), (1, 1)]
    gold = frozen(campaign)
    assert {item.peers.name: (item.phrases, set(item.peers.member_ids)) for item in gold.items} == {
        "Computing": (["neural networks"], {learning.pk, databases.pk}),
        "AI": (["decision trees"], {learning.pk, deep.pk}),
    }
    assert sorted(changes_since(collection, gold.items).groups) == ["AI", "Computing"]
    collection.delete()
    assert not PeerSnapshot.objects.exists()


def test_work_on_a_person_outlives_a_merge(collection, annotator, manager, client_of):
    for name in ("Ann Lee", "Bo Wu", "Cy Fox"):
        make_document(collection, f"Paper by {name}", [name])
    run_jobs()
    group = create_group(
        collection, "Lab", "person", collection.people.values_list("pk", flat=True)
    )
    campaign = campaign_of(collection, annotator, groups=[group])
    annotation = judge(next_annotation(campaign, annotator), ["marine power"])
    person = annotation.item.person
    merge(collection.people.exclude(pk=person.pk).first(), [person], manager)
    assert f"Paper by {person.name}" in client_of(annotator).get(annotation.get_absolute_url()).text
    gold = frozen(campaign)
    assert [item.phrases for item in changes_since(collection, gold.items).texts] == [
        ["marine power"]
    ]


def test_deleting_a_campaign_counts_its_work_and_asks(labelled, manager, client_of):
    client, url = client_of(manager), reverse("campaign_delete", args=[labelled.pk])
    assert "7 judgements" in client.post(url).text
    assert Judgement.objects.count() == 7
    client.post(url, {"agreed": "7 judgements"})
    assert not Judgement.objects.exists()


def test_imported_labels_can_be_renamed_but_not_reopened(labelled, manager, client_of):
    client = client_of(manager)
    client.post(reverse("campaign_edit", args=[labelled.pk]), {"name": "Students"})
    assert (
        client.post(reverse("campaign_state", args=[labelled.pk]), {"open": ""}).status_code == 400
    )
    labelled.refresh_from_db()
    assert (labelled.name, labelled.is_open) == ("Students", False)


def test_namesakes_on_one_item_both_count(labelled):
    labelled.items.get().annotations.update(annotator="anna")
    assert set(frozen(labelled).items[0].by_annotator) == {"anna", "anna (2)", "anna (3)"}
