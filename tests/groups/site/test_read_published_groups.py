import pytest
from django.urls import reverse

from corpus.documents import edit_document
from corpus.models import Job
from corpus.people.decisions import opt_out
from groups.changes import create_group
from groups.models import Kind
from groups.origins import group_from_nearest
from groups.peer_sets import nearest_members, peer_set
from groups.rankings import settings_from
from tests.factories import run_jobs

BODY = (
    "Zeppelin mooring is our confidential case study. Zeppelin mooring needs random forests. "
    "The last week is all about zeppelin mooring, as an internal memo asks."
)


def content(response):
    assert response.status_code == 200
    return response.getvalue().decode()


@pytest.fixture
def compare(catalogue, collection):
    def page(client, name="compare", **query):
        groups = [catalogue.others.pk, catalogue.learning.pk]
        query = {"kind": "document", "member": catalogue.trees.pk, "group": groups} | query
        return content(client.get(reverse(name, args=[collection.pk]), query, follow=True))

    return page


def test_an_unpublished_collection_asks_for_a_login(collection, client):
    group = create_group(collection, "Tides", Kind.DOCUMENT)
    names = ("groups", "compare", "compare_within", "compare_between")
    for address in [group.get_absolute_url(), *(reverse(n, args=[collection.pk]) for n in names)]:
        assert client.get(address).url.startswith(reverse("login"))


def test_bodies_are_neither_quoted_nor_probed(
    catalogue, published, compare, client, viewer, client_of
):
    edit_document(catalogue.trees.pk, {"body": BODY})
    edit_document(catalogue.courses["pricing"].pk, {"body": "Cholera is off the syllabus."})
    run_jobs()
    assert "is our confidential" in compare(client_of(viewer))
    assert "eppelin mooring" in compare(client)
    for name in ("compare", "compare_within", "compare_between"):
        for query in ({}, {"download": "csv"}):
            assert "is our" not in compare(client, name, **query)
    pairs = (
        ("memo asks", "note says"),
        ("cholera", "malaria"),
        ("the last week is all about zeppelin", "the first month is all about airships"),
    )
    for used, unused in pairs:
        pages = [
            compare(client, why=text).partition('class="answers"')[2] for text in (used, unused)
        ]
        assert "No title or abstract uses it" in pages[0]
        assert pages[0] == pages[1]
    assert "Decision Trees" in compare(client_of(viewer), member="", q="confidential")
    assert "Decision Trees" not in compare(client, member="", q="confidential")
    assert not Job.objects.active()


def test_the_public_cannot_page_through_all_candidates(catalogue):
    asked = {"top": "0", "selection": "bottom", "seed": "3"}
    settings = settings_from(catalogue.documents(public=True), asked)
    assert (settings.top, settings.selection, settings.seed) == (25, "top", 0)


def test_someone_who_opted_out_never_appears(catalogue, collection, published, client):
    ada, bruno, chiara = (catalogue.people[name] for name in ("Ada", "Bruno", "Chiara"))
    staff = create_group(collection, "Staff", Kind.PERSON, [ada.pk, bruno.pk, chiara.pk])
    near = group_from_nearest(collection, "", Kind.PERSON, ada.pk, 2)
    run_jobs()
    opt_out(ada)
    compare, page = reverse("compare", args=[collection.pk]), staff.get_absolute_url()
    within = reverse("compare_within", args=[collection.pk])
    for address in (
        *(page + query for query in ("", "?download=heat", "?download=phrases")),
        f"{compare}?kind=person",
        f"{within}?kind=person&member={bruno.pk}&group={staff.pk}",
    ):
        assert "Chiara" in content(client.get(address))
        assert "Lindqvist" not in content(client.get(address))
    assert "Lindqvist" not in content(client.get(reverse("groups", args=[collection.pk])))
    assert client.get(near.get_absolute_url()).status_code == 404
    assert client.get(compare, {"kind": "person", "member": ada.pk}).status_code == 404
    scope = catalogue.persons(public=True)
    assert ada.pk not in peer_set(scope, f"picked:{ada.pk},{chiara.pk}").peers
    assert ada.pk not in peer_set(scope, f"group:{staff.pk}").peers
    assert ada.pk not in [each.id for each in nearest_members(scope, bruno.pk)]
