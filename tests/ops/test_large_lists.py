from django.urls import reverse

from common import pages
from tests.factories import make_document


def test_a_search_counts_only_so_far_ahead_but_reaches_every_match(
    collection, viewer, client_of, monkeypatch
):
    monkeypatch.setattr(pages, "COUNTED_AT_A_TIME", 30)
    for number in range(55):
        make_document(collection, f"Paper number {number}")
    address, client = reverse("documents", args=[collection.pk]), client_of(viewer)
    assert "At least 30 documents" in client.get(address, {"q": "turbines"}).text
    last = client.get(address, {"q": "turbines", "page": 3}).text
    assert "51–55 of 55" in last
    assert "Paper number 54" in last


def test_a_new_tag_is_offered_at_once(collection, viewer, client_of):
    address, client = reverse("documents", args=[collection.pk]), client_of(viewer)
    assert "Oceanography" not in client.get(address).text
    make_document(collection, tags=["Oceanography"])
    assert "Oceanography" in client.get(address).text
