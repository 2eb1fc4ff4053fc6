from django.urls import reverse

from annotation.gold import gold_of, gold_sources
from annotation.judgements import review_of
from annotation.models import Item
from tests.annotation.helpers import judge, send
from tests.factories import make_document, run_jobs


def test_a_viewer_reads_the_ranked_phrases_and_cannot_judge(extracted, viewer, outsider, client_of):
    client = client_of(viewer)
    page = client.get(extracted.get_absolute_url()).text
    assert 'data-phrase="tidal turbines"' in page.lower()
    assert "in the title" in page
    assert "<dt>method</dt><dd>ranker" in page
    assert 'data-do="accept"' not in page
    assert send(client, viewer, "document_act", extracted.pk, {"kind": "finish"}).status_code == 403
    assert client_of(outsider).get(extracted.get_absolute_url()).status_code == 404
    assert not Item.objects.exists()


def test_the_page_shows_progress_until_its_phrases_are_there(document, viewer, client_of):
    client, progress = client_of(viewer), reverse("document_progress", args=[document.pk])
    assert "still being found" in client.get(document.get_absolute_url()).text
    assert "<progress" in client.get(progress).text
    run_jobs()
    assert client.get(progress).headers["HX-Refresh"] == "true"


def test_an_unsupported_or_empty_text_says_so_and_can_still_be_annotated(
    collection, annotator, client_of
):
    finnish = make_document(collection, "Vuorovesi", abstract="Vuorovesi nousee.", language="fi")
    empty = make_document(collection, "", abstract="")
    run_jobs()
    client = client_of(annotator)
    assert "is not supported" in client.get(finnish.get_absolute_url()).text
    assert "There is no text." in client.get(empty.get_absolute_url()).text
    found = client.get(reverse("document_look_up", args=[finnish.pk]), {"phrase": "vuorovesi"})
    assert found.json()["evidence"][0]["count"] == 2


def test_others_choices_appear_only_after_ones_own_review(
    document, annotator, colleague, client_of
):
    judge(review_of(document, colleague), ["ebb power"])
    client = client_of(annotator)
    assert "ebb power" not in client.get(document.get_absolute_url()).text
    judge(review_of(document, annotator), ["salt water"])
    assert "ebb power" in client.get(document.get_absolute_url()).text


def test_only_finished_reviews_are_gold(extracted, collection, annotator, colleague):
    judge(review_of(extracted, annotator), ["salt water"], finish=False)
    assert gold_sources(collection) == []
    assert gold_of(collection, "reviewed").unfinished == 1
    judge(review_of(extracted, colleague), ["island grid"], ["salt water"])
    (item,) = gold_of(collection, "reviewed").items
    assert (item.phrases, item.suggested_by) == (["island grid"], ["ranker"])


def test_finishing_goes_on_to_a_document_not_yet_reviewed(collection, annotator, client_of):
    first, second, third = (make_document(collection, title) for title in ("A", "B", "C"))
    for document in (second, third):
        judge(review_of(document, annotator), ["salt"])
    answer = client_of(annotator).post(reverse("document_next", args=[second.pk]))
    assert answer.url == first.get_absolute_url()
