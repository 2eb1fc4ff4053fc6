from django.urls import reverse

from annotation.campaigns import set_open
from tests.annotation.helpers import campaign_of
from tests.factories import make_document, run_jobs


def test_no_page_shows_an_open_items_ranked_phrases(collection, annotator, client_of):
    document = make_document(collection)
    run_jobs()
    campaign = campaign_of(collection, annotator)
    urls = [
        reverse("documents", args=[collection.pk]),
        reverse("document_methods", args=[document.pk]),
        reverse("run", args=[collection.runs.first().pk]),
        f"{reverse('phrase', args=[collection.pk])}?text=tidal+turbines",
    ]

    def showing():
        return ["rotor bearings" in client_of(annotator).get(url).text for url in urls]

    assert not any(showing())
    set_open(campaign, False)
    assert all(showing())
