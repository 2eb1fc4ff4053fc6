from django.urls import reverse

from corpus.people.decisions import merge, undo
from groups.changes import add_members, create_group
from groups.corrections import correct
from groups.models import Kind
from tests.factories import run_jobs


def staff_group(catalogue, collection, name, *people):
    ids = [catalogue.people[first_name].pk for first_name in people]
    return create_group(collection, name, Kind.PERSON, ids)


def test_corrections_hold_on_the_groups_page_and_in_every_comparison(
    catalogue, collection, manager, client_of
):
    ada, client = catalogue.people["Ada"], client_of(manager)
    own = staff_group(catalogue, collection, "Own", "Ada", "Bruno", "Chiara")
    other = staff_group(catalogue, collection, "Other", "Elif", "Hugo")
    run_jobs()
    query = f"?kind=person&member={ada.pk}&group={other.pk}&group={own.pk}&download=csv"
    names = ("compare", "compare_within", "compare_between")
    addresses = [f"{own.get_absolute_url()}?download=phrases"]
    addresses += [reverse(name, args=[collection.pk]) + query for name in names]

    def cells():
        files = (client.get(address, follow=True).getvalue().decode() for address in addresses)
        return [set(file.lower().split(",")) for file in files]

    assert all("decision trees" in found for found in cells())
    correct(ada, "hide", "decision trees", manager)
    correct(ada, "reword", "neural networks", manager, "deep nets")
    correct(ada, "add", "bee keeping", manager)
    found = cells()
    assert not any("decision trees" in each for each in found)
    assert all({"deep nets", "bee keeping"} <= each for each in found[:2])


def test_a_group_follows_a_merge_and_its_undoing(catalogue, collection):
    ada, bruno, hugo = (catalogue.people[name] for name in ("Ada", "Bruno", "Hugo"))
    group = staff_group(catalogue, collection, "Staff", "Ada", "Bruno", "Chiara")

    def peers_of_ada():
        run_jobs()
        stored = group.rankings.get(person=ada, method="contrast").ranking
        return stored["keyphrases"][0]["peer_count"]

    change = merge(ada, [bruno])
    assert peers_of_ada() == 1
    add_members(group, [hugo.pk])
    undo(change)
    assert peers_of_ada() == 3
