from django.urls import reverse

from corpus.imports.intake import store_records
from corpus.models import Role
from corpus.team import invite
from groups.corrections import correct
from tests.factories import run_jobs


def listed(client, person):
    profile = client.get(person.get_absolute_url()).context["profile"]
    return [phrase.phrase.lower() for phrase in profile.distinctive]


def test_corrections_hold_at_once_everywhere_and_outlive_an_import(
    amara, records, collection, manager, client_of
):
    client = client_of(manager)
    first, second, third, *_ = listed(client, amara)
    correct(amara, "hide", first.upper(), manager)
    correct(amara, "reword", second, manager, "River <b>science</b>")
    correct(amara, "pin", third, manager)
    correct(amara, "add", "science policy", manager)
    expected = [third, "science policy", "river <b>science</b>"]
    now = listed(client, amara)
    assert now[:2] == expected[:2] and expected[2] in now and first not in now
    directory = client.get(reverse("directory", args=[collection.pk]), {"q": "okonjo"}).text
    assert "River &lt;b&gt;science" in directory and f">{first}<" not in directory.lower()

    records[1].abstract += " We thank the river authority."
    store_records(collection, records, name="again")
    run_jobs()
    again = listed(client, amara)
    assert again[:2] == expected[:2] and expected[2] in again and first not in again


def test_a_reworded_phrase_is_corrected_by_its_new_wording_and_restored(amara, manager, client_of):
    before = listed(client_of(manager), amara)
    correct(amara, "reword", before[1], manager, "Rivers")
    correct(amara, "pin", "Rivers", manager)
    assert listed(client_of(manager), amara)[0] == "rivers"
    correct(amara, "restore", before[1], manager)
    assert listed(client_of(manager), amara) == before
    assert not amara.corrections.exists()


def test_an_invited_person_corrects_only_their_own_profile(
    amara, collection, manager, outsider, curator, client_of
):
    client = client_of(outsider)
    assert (
        client.post(invite(collection, Role.VIEWER, manager, amara)).url == amara.get_absolute_url()
    )
    colleague = collection.people.get(name="Mei Tanaka")

    def add(client, person, phrase="hydrology"):
        url = reverse("profile_correct", args=[person.pk])
        return client.post(url, {"action": "add", "phrase": phrase}).status_code

    assert (add(client, amara), add(client, amara, " ?! ")) == (302, 400)
    assert (add(client, colleague), add(client_of(curator), amara)) == (403, 403)


def test_a_disowned_paper_stops_counting_at_once(amara, collection, manager, client_of):
    client = client_of(manager)
    correct(amara, "add", "conformal prediction", manager)
    paper = collection.documents.get(title__startswith="Uncertainty")

    def sources():
        return client.get(amara.get_absolute_url()).context["profile"].distinctive[0].sources

    assert [source.id for source in sources()] == [paper.pk]
    client.post(reverse("profile_disown", args=[amara.pk]), {"document": paper.pk})
    assert sources() == []
    heading = client.get(amara.get_absolute_url()).text.partition("</h1>")[2].partition("</p>")[0]
    assert f"{amara.authorships.count() - 1} papers" in heading


def test_a_rewording_stays_listed_when_its_phrase_no_longer_ranks(
    amara, collection, manager, client_of
):
    client = client_of(manager)
    before = listed(client, amara)
    correct(amara, "reword", before[-1], manager, "Rivers")
    assert listed(client, amara) == [*before[:-1], "rivers"]
    correct(amara, "add", "science policy", manager)
    assert listed(client, amara) == ["science policy", *before[:-2], "rivers"]
    directory = client.get(reverse("directory", args=[collection.pk]), {"q": "okonjo"})
    assert ">Rivers<" in directory.text
    correct(amara, "reword", "zebra crossings", manager, "Roads")
    assert listed(client, amara) == ["science policy", *before[:-3], "rivers", "roads"]


def test_an_added_phrase_that_starts_with_a_stop_word_is_counted(amara, manager, client_of):
    correct(amara, "add", "in ungauged catchments", manager)
    added = client_of(manager).get(amara.get_absolute_url()).context["profile"].distinctive[0]
    assert (added.phrase, added.peers_using) == ("in ungauged catchments", 2)
