from collections import Counter

import pytest

from annotation.claims import next_annotation
from annotation.judgements import record
from annotation.labels.pool import DOCUMENT_SHARES, PAGE, pool
from annotation.labels.sheet import SheetCommand
from annotation.models import Campaign
from annotation.suggestions import completions
from extraction.methods import Keyphrase, Provenance, Result
from extraction.recipes import Extractor
from tests.annotation.helpers import campaign_of
from tests.factories import make_document, run_jobs


def own_phrases(method, count=60):
    return [f"{method} p{number}" for number in range(count)]


def test_each_method_has_its_fixed_share_even_where_they_agree():
    rankings = {name: ["Tides", "tide", *own_phrases(name)] for name in DOCUMENT_SHARES}
    first, second = pool(rankings, DOCUMENT_SHARES, "en")
    for page in (first, second):
        assert Counter(each["method"] for each in page) == DOCUMENT_SHARES
    assert [each["phrase"] for each in first + second if "ide" in each["phrase"]] == ["Tides"]


def test_a_method_that_runs_out_leaves_its_places_to_the_others():
    rankings = {name: own_phrases(name, 2 if name == "ranker" else 60) for name in DOCUMENT_SHARES}
    assert len(pool(rankings, DOCUMENT_SHARES, "en")[0]) == PAGE


def test_annotators_get_the_same_suggestions_in_text_order_without_names(
    collection, extracted, annotator, colleague, client_of
):
    campaign = campaign_of(collection, annotator, colleague)
    annotation = next_annotation(campaign, annotator)
    assert next_annotation(campaign, colleague).shown == annotation.shown
    assert len({each["method"] for each in annotation.shown}) > 1
    places = [extracted.text.lower().index(each["phrase"].lower()) for each in annotation.shown]
    assert places == sorted(places)
    page = client_of(annotator).get(annotation.get_absolute_url()).text.lower()
    assert not [
        name for name in (*DOCUMENT_SHARES, "score") if f'"{name}"' in page or f" {name}" in page
    ]
    assert 'data-saved="accepted"' not in page


def test_more_suggestions_are_recorded_as_shown(collection, annotator):
    words = ("copper", "steel", "glass", "rubber", "carbon", "nylon", "timber")
    parts = ("valves", "pumps", "cables", "filters", "sensors", "pipes", "brackets")
    make_document(
        collection, abstract=" ".join(f"We test the {a} {b}." for a in words for b in parts)
    )
    run_jobs()
    annotation = next_annotation(campaign_of(collection, annotator), annotator)
    assert len(annotation.shown) == PAGE
    record(annotation, [SheetCommand("more")])
    assert len(annotation.shown) > PAGE


def test_a_set_share_of_items_has_no_suggestions_but_still_completes(collection, annotator):
    for number in range(8):
        make_document(collection, f"Paper {number}")
    assert (
        campaign_of(collection, annotator, unaided_percent=25).items.filter(is_unaided=True).count()
        == 2
    )
    run_jobs()
    annotation = next_annotation(campaign_of(collection, annotator, unaided_percent=100), annotator)
    assert annotation.shown == []
    assert "rotor bearings" in completions(annotation.item)


@pytest.mark.parametrize("has_learned_it", [False, True])
def test_a_learned_model_suggests_only_for_items_it_did_not_learn_from(
    collection, extracted, annotator, monkeypatch, has_learned_it
):
    found = Result(
        "", "en", [Keyphrase("learned", "learned", 1)], "", Provenance("ranker", {}, "1", 0)
    )
    monkeypatch.setattr(
        "annotation.suggestions.extractor_of", lambda run, top: Extractor(lambda _: found, "")
    )
    learned_from = [extracted.pk if has_learned_it else 0]
    run = collection.runs.create(name="Learned", method="ranker", learned_from=learned_from)
    campaign = campaign_of(collection, annotator)
    Campaign.objects.update(suggesting_run=run)
    shown = [each["phrase"] for each in next_annotation(campaign, annotator).shown]
    assert ("learned" in shown) != has_learned_it


def test_the_shipped_ranker_is_not_asked_about_its_training_papers(
    collection, extracted, annotator, monkeypatch
):
    monkeypatch.setattr("annotation.suggestions.was_trained_on", lambda record: True)
    shown = next_annotation(campaign_of(collection, annotator), annotator).shown
    assert shown
    assert "ranker" not in {each["method"] for each in shown}
