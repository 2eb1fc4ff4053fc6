import pytest
from django.urls import reverse

from groups.changes import create_group
from groups.models import Kind, Origin
from groups.origins import group_from_search
from kpsite.boot import catch_up
from tests.factories import make_document, run_jobs


@pytest.fixture
def courses(collection):
    teachers = {
        "Modern art": "Bo Chen",
        "Arts of Japan": "Cy Okafor",
        "Artificial reefs": "Arthur Stewart",
    }
    made = [make_document(collection, title, [name]).pk for title, name in teachers.items()]
    run_jobs()
    return made


def test_a_rule_and_its_preview_take_whole_words(collection, courses, curator, client_of):
    address = reverse("group_new", args=[collection.pk])
    live = {"HX-Request": "true", "HX-Target": "matches"}
    preview = client_of(curator).get(address, {"words": "art"}, headers=live)
    assert "2 documents would be in it" in preview.text
    group = group_from_search(collection, "", Kind.DOCUMENT, "art")
    assert set(group.member_ids) == set(courses[:2])
    people = group_from_search(collection, "", Kind.PERSON, "art")
    assert {member.person.name for member in people.members.all()} == {"Bo Chen", "Cy Okafor"}


def test_a_picker_offers_completions_but_adds_only_whole_words_at_once(
    collection, courses, curator, client_of
):
    group, client = create_group(collection, "Art", Kind.DOCUMENT), client_of(curator)
    address = f"{reverse('group_members', args=[group.pk])}?q=art"
    page = client.get(address).text
    assert page.index("Add all 2") < page.index("Modern art") < page.index("Artificial reefs")
    client.post(address, {"add_found": "1"})
    assert set(group.member_ids) == set(courses[:2])


def test_an_upgrade_mends_a_group_but_never_empties_one_whose_rule_is_half_a_word(
    collection, courses
):
    older = {"origin": Origin.SEARCH, "follows_rule": True}
    art = create_group(collection, "Art", Kind.DOCUMENT, courses, rule="art", **older)
    half = create_group(collection, "AI", Kind.DOCUMENT, courses[2:], rule="artific", **older)
    collection.jobs.all().delete()
    catch_up()
    run_jobs()
    assert (set(art.member_ids), set(half.member_ids)) == (set(courses[:2]), {courses[2]})
    assert list(collection.groups.filter(follows_rule=True)) == [art]
    catch_up()
    assert not collection.jobs.active()
