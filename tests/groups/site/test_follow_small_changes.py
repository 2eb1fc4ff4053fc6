"""Eighteen courses stand for a large collection: a third may change before a full count."""

import pytest
from django.urls import reverse

from corpus.documents import delete_document, edit_document, save_settings
from corpus.models import Document
from corpus.people.decisions import disown, merge, opt_out
from corpus.pipeline import rebuild
from groups import census, hierarchies, peer_sets
from groups.changes import create_group, remove_members
from groups.corrections import correct
from groups.knowledge import PEERS
from groups.members import load_members, stream_members
from groups.methods.base import Background
from groups.models import Artefact, FormerSummary, Kind, StoredRanking
from groups.overviews import found_uniting, uniting
from groups.peer_sets import everyone, group_peers, nearest_members
from groups.peers.counts import CollectionStatistics
from groups.phrases.ranking import rank_group
from groups.rankings import rank_all, stored_rankings
from groups.search.index import PaperTerms
from tests.factories import make_document, run_jobs

ORCHARDS = "Orchard pruning keeps apple trees healthy. We also draw decision trees in winter."
BEHIND = "may be out of date"


@pytest.fixture(autouse=True)
def tolerance(monkeypatch):
    monkeypatch.setattr(census, "AMENDED_SHARE", 0.35)
    monkeypatch.setattr(hierarchies, "FEWEST_DOCUMENTS", 100)


def full_counts():
    return set(Artefact.objects.filter(amends=None).values_list("pk"))


def from_scratch(catalogue, scope, group=None):
    """As the commands rank: from the members' texts, with nothing stored."""
    documents = stream_members(catalogue.documents(), catalogue.documents().ids())
    statistics = CollectionStatistics.of(census.summaries_in(documents))
    members = list(stream_members(scope, scope.ids(group)))
    return {each.member: each for each in rank_group(members, Background(statistics))}


def edit(catalogue, collection):
    for abstract in ("Tidal turbines turn.", ORCHARDS):
        edit_document(catalogue.courses["pricing"].pk, {"abstract": abstract})
        run_jobs()


def add(catalogue, collection):
    make_document(collection, "Orchard pruning", abstract=ORCHARDS, authors=["Ada Lindqvist"])


def delete(catalogue, collection):
    delete_document(catalogue.courses["pricing"])


def merge_two(catalogue, collection):
    merge(catalogue.people["Ada"], [catalogue.people["Elif"]])


def disown_one(catalogue, collection):
    disown(catalogue.people["Ada"], catalogue.trees)


def leave_group(catalogue, collection):
    remove_members(catalogue.others, [catalogue.courses["pricing"].pk])


@pytest.mark.parametrize("change", [edit, add, delete, merge_two, disown_one, leave_group])
def test_a_small_change_recounts_nothing_and_gives_the_answers_of_a_recount(
    catalogue, collection, change, monkeypatch
):
    monkeypatch.setattr(peer_sets, "MOST_LIVE", 10)
    before = full_counts()
    change(catalogue, collection)
    run_jobs()
    assert full_counts() == before
    for scope in (catalogue.documents(), catalogue.persons()):
        assert rank_all(scope, scope.ids(), everyone(scope)) == from_scratch(catalogue, scope)
    scope = catalogue.documents()
    for group in (catalogue.learning, catalogue.others):
        expected = from_scratch(catalogue, scope, group)
        assert stored_rankings(scope, scope.ids(group), group) == expected


def test_an_edit_ranks_only_its_authors_again_and_indexes_only_its_text(
    catalogue, collection, listed, monkeypatch
):
    read, count_terms = [], PaperTerms.of
    monkeypatch.setattr(PaperTerms, "of", lambda paper: read.append(paper) or count_terms(paper))
    last = StoredRanking.objects.latest("pk").pk
    pricing = edit_document(catalogue.courses["pricing"].pk, {"abstract": ORCHARDS})
    run_jobs()
    dmitri = catalogue.people["Dmitri"].pk
    ranked = StoredRanking.objects.filter(pk__gt=last).values_list("person", "document")
    assert set(ranked) == {(dmitri, None), (None, pricing.pk)}
    assert "orchard pruning" in listed(stored_rankings(catalogue.persons(), [dmitri])[dmitri])
    assert read == [pricing]


def test_a_change_that_leaves_the_phrases_as_they_were_counts_and_ranks_nothing(
    catalogue, collection
):
    def rows():
        return [set(m.objects.values_list("pk")) for m in (Artefact, StoredRanking, FormerSummary)]

    before = rows()
    edit_document(catalogue.trees.pk, {"year": 1999})
    collection.stop_phrases = "zebra crossing"
    save_settings(collection, ["stop_phrases"])
    run_jobs()
    assert rows() == before


def test_a_stop_phrase_leaves_the_lists_of_those_who_used_it(catalogue, collection, listed):
    ada = catalogue.people["Ada"].pk
    assert "random forests" in listed(stored_rankings(catalogue.persons(), [ada], top=15)[ada])
    collection.stop_phrases = "random forests"
    save_settings(collection, ["stop_phrases"])
    run_jobs()
    assert "random forests" not in listed(stored_rankings(catalogue.persons(), [ada], top=15)[ada])


def test_a_name_stops_being_a_phrase_once_it_is_an_author_s(catalogue, collection):
    def phrases():
        run_jobs()
        return load_members(catalogue.documents(), [paper.pk])[paper.pk].candidates.keys

    paper = make_document(collection, abstract=f"{ORCHARDS} Your guide is Quentin Marlowe.")
    assert "quentin marlow" in " ".join(phrases())
    edit_document(paper.pk, {"authors": [{"name": "Quentin Marlowe"}]})
    assert "quentin marlow" not in " ".join(phrases())


def test_what_lags_catches_up_once_enough_has_changed(catalogue, collection):
    ada, counted = catalogue.people["Ada"].pk, []
    for number, name in enumerate(["Jo Park", "Kai Berg", "Lu Wang", "Mo Diaz", "Noa Levi"]):
        make_document(collection, f"Tides {number}", abstract=ORCHARDS, authors=[name])
        run_jobs()
        counted.append(stored_rankings(catalogue.persons(), [ada])[ada].keyphrases[0].peer_count)
    assert counted == [8, 8, 8, 8, 13]

    for name in ("pricing", "advertising", "nutrition", "sanitation"):
        edit_document(catalogue.courses[name].pk, {"abstract": ORCHARDS})
    run_jobs()
    scope = catalogue.persons()
    assert stored_rankings(scope, scope.ids()) == from_scratch(catalogue, scope)
    catalogue.learning.refresh_from_db()
    peers = group_peers(catalogue.documents(), catalogue.learning)
    assert uniting(peers) == found_uniting(peers)
    assert not Artefact.objects.exclude(amends=None).exists()
    assert not FormerSummary.objects.exists()


def test_nearest_peers_follow_at_once(catalogue, collection):
    trees = catalogue.trees
    twin = make_document(collection, trees.title, abstract=trees.abstract)
    run_jobs()
    assert nearest_members(catalogue.documents(), trees.pk)[0].id == twin.pk


def test_documents_deleted_in_bulk_are_counted_out_in_full(catalogue, collection):
    Document.objects.filter(pk=catalogue.trees.pk).delete()
    rebuild(collection, PEERS)
    run_jobs()
    scope = catalogue.documents()
    assert rank_all(scope, scope.ids(), everyone(scope)) == from_scratch(catalogue, scope)


def test_a_count_that_broke_off_is_made_again(catalogue, collection):
    Artefact.objects.filter(name="person index", group=None).update(recipe="earlier")
    rebuild(collection, PEERS)
    run_jobs()
    assert not Artefact.objects.filter(recipe="earlier").exists()


def test_neither_an_opt_out_nor_a_hidden_phrase_waits_for_a_job(
    catalogue, collection, published, manager, client
):
    edit(catalogue, collection)
    address = reverse("directory", args=[collection.pk])
    assert all(text in client.get(address).text for text in ("decision trees", "Bruno"))
    for name in ("Ada", "Dmitri"):
        correct(catalogue.people[name], "hide", "decision trees", manager)
    opt_out(catalogue.people["Bruno"], True)
    page = client.get(address).text
    assert "decision trees" not in page
    assert "Bruno" not in page


def test_pages_say_that_they_lag_an_edit_until_they_have_caught_up(
    catalogue, collection, published, viewer, client, client_of
):
    people = create_group(collection, "Staff", Kind.PERSON, catalogue.persons().ids())
    run_jobs()
    pk, groups = collection.pk, [catalogue.learning.pk, catalogue.others.pk]
    member = {"kind": "document", "member": catalogue.trees.pk}
    addresses = [
        reverse("profile", args=[catalogue.people["Ada"].pk]),
        reverse("directory", args=[pk]),
        reverse("group", args=[people.pk]),
        reverse("compare", args=[pk], query=member | {"group": groups}),
        reverse("compare_within", args=[pk], query=member | {"group": groups[0]}),
        reverse("compare_between", args=[pk], query={"kind": "document", "group": groups}),
        reverse("experts", args=[pk], query={"q": "decision trees"}),
    ]
    readers = client_of(viewer), client

    def saying_so():
        return {BEHIND in reader.get(each).text for reader in readers for each in addresses}

    assert saying_so() == {False}
    edit_document(catalogue.trees.pk, {"abstract": ORCHARDS})
    assert saying_so() == {True}
    assert not any("/jobs/" in client.get(each).text for each in addresses)
    run_jobs()
    assert saying_so() == {False}
