import pytest
from django.urls import reverse

from corpus.documents import edit_document
from corpus.models import Document
from tests.factories import make_document, run_jobs


@pytest.fixture
def document(collection):
    return make_document(collection, authors=["Ada Li"], body="\n One line.\nAnother. ", year=2020)


@pytest.fixture
def opened(document, curator, client_of):
    """Opens the form, and returns a function that sends it as a browser would."""
    client, url = client_of(curator), reverse("document_edit", args=[document.pk])
    form = client.get(url).context["form"]
    values = {field.name: str(field.value() or "").replace("\n", "\r\n") for field in form}
    return lambda **changes: client.post(url, values | changes)


def test_only_changed_fields_count_as_edited(document, opened):
    opened(title="Tidal power", language="de")
    saved = Document.objects.get()
    assert (saved.title, saved.language, saved.body) == ("Tidal power", "de", document.body)
    assert saved.edited == {"title": "Tidal turbines", "language": ""}
    assert saved.revision == document.revision + 1


def test_changing_a_field_back_ends_the_edit(document):
    edit_document(document.pk, {"year": 1999})
    assert edit_document(document.pk, {"year": 2020}).edited == {}


def test_a_colleagues_edit_is_not_overwritten_unasked(document, opened):
    edit_document(document.pk, {"title": "Their title"})
    assert "Someone changed this document" in opened(year="2021").text
    assert Document.objects.get().title == "Their title"


def test_deleting_counts_human_work_and_asks_first(document, collection, manager, client_of):
    edit_document(document.pk, {"year": 1999})
    client, url = client_of(manager), reverse("collection_delete", args=[collection.pk])
    assert "1 edited document" in client.get(url).text
    client.post(url)
    assert Document.objects.exists()
    client.post(url, {"agreed": "1 edited document"})
    run_jobs()
    assert not Document.objects.exists()
