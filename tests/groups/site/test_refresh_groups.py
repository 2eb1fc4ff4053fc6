import pytest

from corpus.documents import delete_document, edit_document
from corpus.models import Job
from corpus.people.decisions import disown
from corpus.pipeline import rebuild, reconcile
from groups import knowledge, peer_sets, rankings
from groups.changes import add_members, create_group, remove_members
from groups.knowledge import GROUPS, PEERS, NotReady
from groups.learning import activate_tuning, save_tuning
from groups.members import Scope
from groups.methods.contrast_model import shipped_model
from groups.models import Artefact, Kind, StoredRanking
from groups.origins import group_from_tag
from groups.peer_sets import peer_set
from groups.rankings import default_settings, lag_of, rank, stored_rankings
from tests.factories import make_document, run_jobs

ORCHARDS = "Orchard pruning keeps apple trees healthy. We teach orchard pruning in winter."


def stored(group, document):
    row = group.rankings.get(document=document, method="contrast")
    return {phrase["key"]: phrase for phrase in row.ranking["keyphrases"]}


def test_stored_rankings_are_those_found_live_and_are_not_found_again(catalogue, monkeypatch):
    scope, group, pk = catalogue.documents(), catalogue.learning, catalogue.trees.pk
    live = rank(scope, pk, peer_set(scope, f"group:{group.pk}"))
    monkeypatch.delattr(rankings, "rank_all")
    assert stored_rankings(scope, [pk], group) == {pk: live}
    ids = [person.pk for person in catalogue.people.values()]
    assert list(stored_rankings(catalogue.persons(), ids)) == ids


def test_results_follow_members_and_their_documents(catalogue):
    group, trees, pricing = catalogue.learning, catalogue.trees, catalogue.courses["pricing"]
    assert stored(group, trees)["decision tree"]["peer_count"] == 5
    add_members(group, [pricing.pk])
    run_jobs()
    assert stored(group, trees)["decision tree"]["peer_count"] == 6
    edit_document(pricing.pk, {"abstract": f"{ORCHARDS} We also draw decision trees."})
    run_jobs()
    assert "orchard pruning" in stored(group, pricing)
    assert stored(group, trees)["decision tree"]["peers_using"] == 1
    delete_document(catalogue.courses["clustering"])
    remove_members(group, [pricing.pk])
    run_jobs()
    assert stored(group, trees)["decision tree"]["peer_count"] == 4
    assert group.rankings.count() == 5


def test_a_refresh_with_nothing_new_writes_nothing(catalogue, collection):
    def rows():
        return [list(m.objects.order_by("pk").values_list("pk")) for m in (Artefact, StoredRanking)]

    before = rows()
    rebuild(collection, PEERS)
    run_jobs()
    assert rows() == before


def test_a_tag_group_follows_imports_until_it_is_changed_by_hand(catalogue, collection):
    group = group_from_tag(collection, "", Kind.DOCUMENT, "marketing")
    new = make_document(collection, tags=["marketing"])
    run_jobs()
    assert new.pk in group.member_ids
    remove_members(group, [new.pk])
    run_jobs()
    assert new.pk not in group.member_ids


def test_a_disowned_paper_stops_counting_before_any_job_has_run(catalogue, listed):
    ada = catalogue.people["Ada"]
    assert "decision trees" in listed(stored_rankings(catalogue.persons(), [ada.pk])[ada.pk])
    disown(ada, catalogue.trees)
    assert "decision trees" not in listed(stored_rankings(catalogue.persons(), [ada.pk])[ada.pk])


def test_a_large_group_waits_for_its_job_and_is_read_in_parts(catalogue, collection, monkeypatch):
    monkeypatch.setattr(peer_sets, "MOST_LIVE", 5)
    monkeypatch.setattr(knowledge, "PART_SIZE", 1000)
    group = create_group(collection, "All", Kind.DOCUMENT, catalogue.documents().ids())
    with pytest.raises(NotReady):
        peer_set(catalogue.documents(), f"group:{group.pk}")
    assert lag_of(catalogue.documents(), GROUPS).job.is_active
    run_jobs()
    peers = peer_set(catalogue.documents(), f"group:{group.pk}").peers
    using, count = peers.using(["marketing", "cholera"])
    assert (using.tolist(), count) == ([6, 1], 18)


def test_a_tuning_is_used_and_can_be_rolled_back(catalogue, collection):
    model = shipped_model().to_bytes()
    activate_tuning(collection, save_tuning(collection, "T", method="ctfidf", model=model, alpha=2))
    run_jobs()
    settings = default_settings(catalogue.documents())
    assert (settings.method, settings.alpha) == ("ctfidf", 2)
    assert catalogue.documents().knowledge.contrast.version == shipped_model().version
    assert catalogue.learning.rankings.filter(method="ctfidf").count() == 6
    activate_tuning(collection, None)
    assert default_settings(catalogue.documents()).method == "contrast"


def test_counts_that_this_version_cannot_read_are_made_again(catalogue, collection):
    Artefact.objects.update(version="older")
    Job.objects.all().delete()
    reconcile(collection)
    assert lag_of(catalogue.documents(public=True)) == (False, None)
    assert lag_of(catalogue.documents()).job.is_active
    run_jobs()
    assert len(peer_set(Scope(collection, Kind.PERSON), "everyone").peers) == 9
