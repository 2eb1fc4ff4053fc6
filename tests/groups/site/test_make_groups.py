import re
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from common.errors import InputError
from groups.changes import add_members, added_by_hand, create_group, rename_group, sync_groups
from groups.models import Kind, Origin
from tests.factories import make_document, run_jobs


@pytest.fixture
def make(collection, curator, client_of):
    def post(way, kind="document", query="", **fields):
        address = f"{reverse('group_new', args=[collection.pk])}?way={way}&kind={kind}{query}"
        return client_of(curator).post(address, fields, follow=True).text

    return post


def members(collection, name):
    group = collection.groups.get(name=name)
    return {m.document.external_id if m.document else m.person.name for m in group.members.all()}


def table(text):
    return SimpleUploadedFile("groups.csv", text.encode())


def test_tags_and_searches_make_groups_of_documents_or_of_their_authors(
    catalogue, collection, make
):
    assert "6 documents" in make("tag", tag="marketing")
    make("tag", "person", tag="public health", name="Health")
    assert members(collection, "Health") == {"Greta Silva", "Hugo Mensah", "Irene Kowalski"}
    make("search", words="regression")
    assert members(collection, "regression") == {"linear regression"}
    assert "The tag “poetry” finds no document." in make("tag", tag="poetry")
    assert "already a group called “learning”" in make("search", words="models", name="learning")


def test_nearest_peers_and_clusters_find_the_fields(catalogue, collection, make):
    learning, pk = members(collection, "Learning"), catalogue.trees.pk
    make("nearest", query=f"&member={pk}", member=pk, count=5, name="Near")
    assert members(collection, "Near") == learning
    assert "from 2 to 9 clusters" in make("cluster", count=10)
    for _ in range(2):
        make("cluster", count=3)
        run_jobs()
    clusters = collection.groups.filter(origin=Origin.CLUSTER)
    assert len(clusters) == 3
    assert members(collection, clusters.get(name__icontains="machine learning").name) == learning


def test_a_table_names_members_in_any_way_and_updates_only_its_own_groups(
    catalogue, collection, make
):
    make("table", table=table("group,member\nA,pricing\nA,public health: NUTRITION\n"))
    assert members(collection, "A") == {"pricing", "nutrition"}
    make("table", table=table("Group;Member\nA;pricing\nA;sanitation\nLearning;pricing\n"))
    assert members(collection, "A") == {"pricing", "sanitation"}
    assert len(members(collection, "Learning")) == 6
    assert members(collection, "Learning (2)") == {"pricing"}
    make("table", "person", table=table('group,member\nB,"Lindqvist, Ada"\nB,hugo mensah\n'))
    assert members(collection, "B") == {"Ada Lindqvist", "Hugo Mensah"}


def test_unknown_and_ambiguous_members_are_named_with_their_lines(collection, make):
    for name in ("a", "b"):
        make_document(collection, "Tides", id=name)
    text = "group,member\nA,a\nA,nobody\nA,Tides\n"
    page = make("table", table=table(text))
    assert "line 3: no document is known as “nobody”" in page
    assert "line 4: “Tides” could be any of 2" in page
    assert not collection.groups.exists()
    assert "Left out: line 3" in make("table", table=table(text), skip="on")
    assert members(collection, "A") == {"a"}


def test_a_group_of_one_and_a_member_without_text_are_explained(collection, viewer, client_of):
    texts = [make_document(collection, title).pk for title in ("Tides", "Waves")]
    empty = make_document(collection, "", abstract="", id="blank").pk
    sizes = {"One": texts[:1], "Half": [texts[0], empty], "Three": [*texts, empty]}
    groups = [create_group(collection, name, Kind.DOCUMENT, ids) for name, ids in sizes.items()]
    client = client_of(viewer)
    assert "still being worked out" in client.get(groups[2].get_absolute_url()).text
    run_jobs()
    one, half, three = (client.get(group.get_absolute_url()).text for group in groups)
    assert "A group of one has no peers" in one
    assert "needs two members with text" in half
    assert "There is no text to take phrases from" in three


def test_a_member_of_another_collection_is_refused(collection, outsider):
    foreign = make_document(outsider.seats.get().collection)
    with pytest.raises(InputError, match=f"no document with the id {foreign.pk}"):
        create_group(collection, "Mixed", Kind.DOCUMENT, [foreign.pk])
    assert not collection.groups.exists()


def test_a_source_finds_its_renamed_group_again_and_drops_those_that_are_gone(collection):
    pk = make_document(collection).pk
    kept, _ = sync_groups(collection, Kind.DOCUMENT, Origin.TABLE, {"A": [], "B": []})
    collection.groups.filter(pk=kept.pk).update(name="Renamed")
    sync_groups(collection, Kind.DOCUMENT, Origin.TABLE, {"A": [pk]}, drop_others=True)
    assert [(g.name, list(g.member_ids)) for g in collection.groups.all()] == [("Renamed", [pk])]


def test_only_curators_change_groups(collection, viewer, outsider, curator, client_of):
    group = create_group(collection, "Tides", Kind.DOCUMENT)
    pages = {"group_new": collection.pk, "group_members": group.pk, "group_delete": group.pk}
    for name, pk in pages.items():
        address = reverse(name, args=[pk])
        assert [client_of(u).post(address).status_code for u in (viewer, outsider)] == [403, 404]
    assert client_of(curator).get(reverse("hierarchy", args=[collection.pk])).status_code == 403
    client_of(curator).post(reverse("group_delete", args=[group.pk]))
    assert not collection.groups.exists()


@pytest.fixture
def papers(collection):
    return {name: make_document(collection, f"Paper {name}", id=name).pk for name in "abcd"}


def test_a_table_names_a_group_in_any_letter_case(collection, papers, make):
    make("table", table=table("group,member\nSanté,a\nSANTÉ,b\n"))
    assert members(collection, "Santé") == {"a", "b"}
    make("table", table=table("group,member\nsante\u0301,c\n"))
    rename_group(collection.groups.get(), "Health")
    make("table", table=table("group,member\nhealth,d\nsanté,c\n"))
    assert members(collection, collection.groups.get().name) == {"c", "d"}


def test_a_table_says_which_taken_names_it_numbered(collection, papers, make):
    create_group(collection, "Health", Kind.DOCUMENT, [papers["a"]])
    text = "group,member\nhealth,b\n"
    assert "“health” became “health (2)”" in make("table", table=table(text))
    assert "became" not in make("table", table=table(text))
    assert members(collection, "Health") == {"a"}


def test_a_table_keeps_members_added_by_hand_and_asks(collection, papers, make):
    assert "by hand" not in make("table", table=table("group,member\nA,a\nA,b\nB,a\n"))
    first, second = collection.groups.all()
    add_members(first, [papers["c"], papers["d"]])
    add_members(second, [papers["c"]])
    page = make("table", table=table("group,member\nA,a\nA,d\n"))
    assert "Keep the members added by hand?" in page
    assert re.findall(r"Paper \w", page) == ["Paper c"]
    assert members(collection, "A") == {"a", "c", "d"}
    make("table", drop_added=re.search(r'name="drop_added" value="([^"]*)"', page)[1])
    assert (members(collection, "A"), members(collection, "B")) == ({"a", "d"}, {"a", "c"})
    assert "by hand" not in make("table", table=table("group,member\nA,a\n"))
    assert members(collection, "A") == {"a"}


def test_the_answer_removes_nothing_from_another_collection(collection, outsider, make):
    other = outsider.seats.get().collection
    ids = [make_document(other).pk]
    group = create_group(other, "Theirs", Kind.DOCUMENT, ids, origin=Origin.TABLE)
    make("table", drop_added=f"{group.members.get().pk} nonsense")
    assert list(group.member_ids) == ids


def test_a_department_keeps_those_added_by_hand(catalogue, collection):
    ada, bruno, hugo = (catalogue.people[name].pk for name in ("Ada", "Bruno", "Hugo"))
    [group] = sync_groups(collection, Kind.PERSON, Origin.DEPARTMENT, {"Law": [ada]})
    add_members(group, [hugo])
    sync_groups(collection, Kind.PERSON, Origin.DEPARTMENT, {"LAW": [bruno]}, drop_others=True)
    assert set(group.member_ids) == {bruno, hugo}


@pytest.mark.parametrize("way", ["picked", "tag", "search", "nearest"])
def test_a_taken_name_keeps_the_form(catalogue, collection, make, way):
    pk = catalogue.trees.pk
    fields = {"tag": "marketing", "words": "models", "member": pk, "count": 3}
    page = make(way, query=f"&member={pk}", name="LEARNING", **fields)
    assert "already a group called “LEARNING”, written “Learning”" in page
    assert 'value="LEARNING"' in page
    assert collection.groups.count() == 2


def test_renaming_to_a_taken_name_keeps_the_form(collection, curator, client_of):
    create_group(collection, "Économie", Kind.DOCUMENT)
    group, client = create_group(collection, "law", Kind.DOCUMENT), client_of(curator)
    address = reverse("group_members", args=[group.pk])
    page = client.post(address, {"name": "économie"}).text
    assert "already a group called “économie”" in page
    assert 'value="économie"' in page
    assert "<h1>Edit law</h1>" in page
    assert "<h1>Edit Law</h1>" in client.post(address, {"name": "Law"}, follow=True).text


def test_after_an_upgrade_only_a_department_knows_its_members_for_its_own(collection, papers):
    older = [
        create_group(collection, origin, Kind.DOCUMENT, [papers["a"]], origin=origin)
        for origin in (Origin.TABLE, Origin.DEPARTMENT)
    ]
    import_module("groups.migrations.0002_listed_members").list_departments(apps, None)
    assert [member.group for member in added_by_hand(older)] == older[:1]
