import re

import pytest
from django.urls import reverse

from corpus.documents import add_records, edit_document
from corpus.identity.staff_table import StaffRow
from corpus.jobs.batches import work_until_idle
from corpus.models import Job
from corpus.people.decisions import disown, merge, opt_out, set_staff, tell_apart, undo
from groups import experts
from groups.experts import find_experts
from groups.members import Scope
from groups.models import Correction, PaperVector, StoredEncoder
from tests.factories import run_jobs
from tests.people import record, write_tiny_encoder

ABSTRACT = "Islands need power. Tidal turbines suffer from rotor fatigue."


@pytest.fixture
def papers(collection, without_keyphrases):
    collection.published = True
    collection.save()
    documents = add_records(
        collection,
        [
            record("Tidal turbines", "Ann Lee", "Bo Ray", abstract=ABSTRACT),
            record("Siting tidal turbines", "Ann Lee"),
            record("Steam turbines", "Cy Orr"),
            record("Retreat of glaciers", "Di Fox", body="Our secret sponsor keeps bees."),
            record("", "Ed Poe", body="A confidential draft on volcanoes."),
        ],
    )
    run_jobs()
    return documents


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("KPSITE_ENCODER", write_tiny_encoder(tmp_path))


def found(collection, text, public=False, **options):
    return find_experts(Scope(collection, "person", public), text, **options)[:]


def names(collection, text, **options):
    return [expert.person.name for expert in found(collection, text, **options)]


def url_of(collection):
    return reverse("experts", args=[collection.pk])


def test_people_are_ranked_with_their_papers_and_phrases_as_the_reason(collection, papers):
    experts = found(collection, "We call for work on rotor fatigue in tidal turbines.")
    assert [expert.person.name for expert in experts] == ["Ann Lee", "Bo Ray", "Cy Orr"]
    assert set(experts[0].phrases) == {"rotor fatigue", "tidal turbines"}
    assert [paper.title for paper in experts[0].papers] == [
        "Tidal turbines",
        "Siting tidal turbines",
    ]
    assert experts[0].papers[0].quote.sentence == "Tidal turbines suffer from rotor fatigue."


def test_a_named_person_and_their_coauthors_are_left_out(collection, papers, viewer, client_of):
    for typed in ("Bo Ray", "ray, b.", "Ray", "Di Fox; Bo Ray"):
        assert names(collection, "turbine", without=typed) == ["Cy Orr"]


def test_unknown_names_are_said_and_the_search_goes_on(collection, papers, viewer, client_of):
    strangers = [f"Jo Sm{a}{b}th" for a in "aeiouy" for b in "aeiouy"]
    asked = {"q": "turbine", "without": ", ".join(["Bo Roy", "Bo Ray", *strangers])}
    page = client_of(viewer).get(url_of(collection), asked)
    assert "No author here is called “Bo Roy” or “Jo Smaath”" in page.text
    assert [expert.person.name for expert in page.context["page"]] == ["Cy Orr"]


def test_a_list_too_long_for_an_address_is_refused_and_not_cut(collection, viewer, client_of):
    page = client_of(viewer).post(url_of(collection), {"q": "tides", "without": "Bo Ray; " * 400})
    assert "too many names" in page.text


def test_every_likely_spelling_of_a_coauthor_is_left_out(collection, papers):
    written = [["Boyack, KW", "Chen, CM", "Borner, K"], ["Chen, CM"], ["Chaomei Chen 0001"]]
    written += [["Katy Boerner"], ["Kevin Boyack", "Flo Dee"], ["Wei Chen"]]
    add_records(collection, [record("Science maps", *authors) for authors in written])
    run_jobs()
    assert names(collection, "maps", without="K. W. Boyack") == ["Wei Chen"]
    boerner, borner = (collection.people.get(name=name) for name in ("Katy Boerner", "K. Borner"))
    tell_apart(boerner, [borner])
    assert sorted(names(collection, "maps", without="K. W. Boyack")) == ["Katy Boerner", "Wei Chen"]


def test_decisions_about_people_take_effect_at_once(collection, papers):
    assert "Cy Orr" in names(collection, "turbine")
    disown(collection.people.get(name="Cy Orr"), papers[2])
    assert names(collection, "turbine") == ["Ann Lee", "Bo Ray"]
    set_staff(collection, [StaffRow("Bo Ray", "", "Physics"), StaffRow("Di Fox", "", "Earth")])
    assert names(collection, "turbine") == ["Bo Ray"]
    assert names(collection, "turbine glacier", group=collection.groups.get(name="Earth")) == [
        "Di Fox"
    ]


def correct(person, phrase, **fields):
    return Correction.objects.create(person=person, phrase=phrase, language="en", **fields)


def test_an_added_phrase_finds_its_person(collection, papers):
    correct(collection.people.get(name="Di Fox"), "sea ice", pinned=True)
    (expert,) = found(collection, "A call on Sea Ice")
    assert (expert.person.name, expert.phrases, expert.papers) == ("Di Fox", ["sea ice"], [])


@pytest.mark.parametrize("public", [False, True])
def test_a_hidden_phrase_does_not_find_its_owner(encoder, collection, papers, public):
    correct(collection.people.get(name="Ann Lee"), "tidal turbines", hidden=True)
    for text in ("Tidal Turbine", "What of the tidal turbines?", "We fund tidal turbines"):
        assert names(collection, text, public=public) == ["Bo Ray", "Cy Orr"]
    ray, *others = found(collection, "rotor fatigue in tidal turbines", public=public)
    lee = next(each for each in others if each.person.name == "Ann Lee")
    assert (ray.person.name, lee.phrases) == ("Bo Ray", ["rotor fatigue"])
    assert [paper.title for paper in lee.papers] == ["Tidal turbines"]


def test_a_reason_is_given_in_its_owners_wording(collection, papers):
    correct(collection.people.get(name="Cy Orr"), "steam turbines", wording="power plants")
    assert found(collection, "steam turbine")[0].phrases == ["power plants"]


def test_a_correction_follows_a_merge_and_its_undo(collection, papers):
    orr, fox = collection.people.get(name="Cy Orr"), collection.people.get(name="Di Fox")
    correct(fox, "sea ice", pinned=True)
    change = merge(orr, [fox])
    assert names(collection, "sea ice") == names(collection, "glaciers") == ["Cy Orr"]
    undo(change)
    assert names(collection, "sea ice") == names(collection, "glaciers") == ["Di Fox"]


def test_nobody_is_found_before_there_are_people(collection):
    assert names(collection, "turbines") == []


def test_the_index_follows_an_edit(collection, papers):
    assert names(collection, "steam") == ["Cy Orr"]
    edit_document(papers[2].pk, {"title": "Gas turbines"})
    run_jobs()
    assert (names(collection, "steam"), names(collection, "gas")) == ([], ["Cy Orr"])


def test_bodies_are_matched_and_quoted_for_members_only(encoder, collection, papers):
    assert found(collection, "secret sponsor")[0].papers[0].quote.match == "secret sponsor"
    assert names(collection, "pollinators") == ["Di Fox"]
    for text in ("secret sponsor", "pollinators", "volcanoes"):
        assert names(collection, text, public=True) == []


def test_a_body_has_no_bearing_on_public_scores(collection, papers):
    before = found(collection, "tidal glaciers volcanoes", public=True)
    edit_document(papers[3].pk, {"body": "Tidal water undercuts glaciers."})
    run_jobs()
    assert found(collection, "tidal glaciers volcanoes", public=True) == before


def test_the_public_never_learns_of_someone_who_opted_out(collection, papers, client):
    opt_out(collection.people.get(name="Bo Ray"))
    page = client.get(url_of(collection), {"q": "tidal"})
    assert "1 person," in page.text
    assert "Bo Ray" not in page.text
    named = client.get(url_of(collection), {"q": "tidal", "without": "Bo Ray"})
    assert "No author here is called" in named.text


def test_anonymous_searches_are_limited_and_start_no_job(
    collection, papers, client, viewer, client_of, monkeypatch
):
    monkeypatch.setenv("KPSITE_ENCODER", "a/model")
    monkeypatch.setattr(experts, "SEARCHES_A_MINUTE", 2)
    monkeypatch.setattr(experts, "this_minute", lambda: 1)
    Job.objects.all().delete()
    statuses = [client.get(url_of(collection), {"q": "tidal"}).status_code for _ in range(3)]
    assert statuses == [200, 200, 429]
    assert not Job.objects.exists()
    assert client_of(viewer).get(url_of(collection), {"q": "tidal"}).status_code == 200


def test_an_unpublished_collection_cannot_be_searched_from_outside(
    collection, client, outsider, client_of
):
    assert client.get(url_of(collection), {"q": "tidal"}).status_code == 302
    assert client_of(outsider).get(url_of(collection), {"q": "tidal"}).status_code == 404


def test_a_long_call_gets_an_address_that_only_members_can_open(
    collection, papers, viewer, client_of, client
):
    call = "Proposals are due in May.\r\n" * 200 + "We fund research on glaciers."
    member = client_of(viewer)
    address = member.post(url_of(collection), {"q": call}).url
    assert len(address) < 100
    assert "Di Fox" in member.get(address).text
    assert client.get(address).status_code == 400
    assert "100,000 characters at most" in member.post(url_of(collection), {"q": call * 20}).text


def test_typed_text_stays_text_in_the_page_and_the_csv(collection, papers, viewer, client_of):
    edit_document(papers[2].pk, {"title": "=steam <b>turbines</b>"})
    client = client_of(viewer)
    assert "<b>" not in client.get(url_of(collection), {"q": "</textarea><b>steam"}).text
    csv = client.get(url_of(collection), {"q": "steam", "format": "csv"}).getvalue().decode()
    assert re.search(r"1,Cy Orr,.*,'=steam", csv)


def test_more_results_take_no_more_queries(
    collection, papers, viewer, client_of, django_assert_max_num_queries
):
    client = client_of(viewer)
    client.get(url_of(collection))
    with django_assert_max_num_queries(25) as one:
        client.get(url_of(collection), {"q": "steam"})
    with django_assert_max_num_queries(len(one)):
        client.get(url_of(collection), {"q": "turbines glaciers"})


def test_meaning_finds_other_words_once_the_encoder_is_there(
    encoder, collection, papers, viewer, client_of
):
    (expert,) = found(collection, "ice")
    assert (expert.person.name, expert.phrases) == ("Di Fox", [])
    assert "phrases only" not in client_of(viewer).get(url_of(collection)).text


def test_the_encoder_is_fetched_once_and_papers_are_encoded_once(encoder, collection, papers):
    PaperVector.objects.filter(document=papers[0]).update(data=bytes(16))
    add_records(collection, [record("Wild bees", "Flo Dee")])
    run_jobs()
    assert Job.objects.filter(key="encoder").count() == StoredEncoder.objects.count() == 1
    assert bytes(PaperVector.objects.get(document=papers[0]).data) == bytes(16)
    assert names(collection, "pollinators")[0] == "Flo Dee"


def test_with_no_network_search_runs_on_phrases_and_says_so(
    collection, viewer, client_of, monkeypatch
):
    monkeypatch.setenv("KPSITE_ENCODER", "not/cached")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for title in ("Tidal turbines", "Steam turbines"):
        add_records(collection, [record(title, "Ann Lee")])
        work_until_idle()
    page = client_of(viewer).get(url_of(collection), {"q": "tidal"}).text
    assert all(text in page for text in ("Ann Lee", "phrases only", "could not be fetched"))
    assert Job.objects.filter(key="encoder").count() == 1
