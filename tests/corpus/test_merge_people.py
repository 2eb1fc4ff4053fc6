import pytest
from django.urls import reverse

from common.errors import InputError
from corpus.models import Seat
from corpus.people.decisions import merge, opt_out, undo
from corpus.people.refresh import refresh_people
from corpus.people.suggestions import open_suggestions
from groups.changes import create_group
from tests.people import add_paper, reimport, titles_by_person

APART = [("Yann Le Cun", ["Digits"]), ("Yann LeCun", ["Nets", "Pruning"])]


@pytest.fixture
def pair(collection):
    add_paper(collection, "Nets", "Yann LeCun")
    add_paper(collection, "Pruning", "Yann LeCun")
    add_paper(collection, "Digits", "Yann Le Cun")
    return collection.people.get(name="Yann LeCun"), collection.people.get(name="Yann Le Cun")


def offered(collection):
    return sorted(open_suggestions(collection).values_list("person__name", "other__name"))


def test_likely_variants_are_offered(collection, pair):
    add_paper(collection, "Margins", "Vladimir Vapnik")
    add_paper(collection, "Risk", "V. Vapnik")
    assert offered(collection) == [("Vladimir Vapnik", "V. Vapnik"), ("Yann LeCun", "Yann Le Cun")]


def test_two_authors_of_one_paper_are_not_offered(collection):
    add_paper(collection, "Nets", "Ann Lee", "A. Lee")
    assert offered(collection) == []


def test_a_merge_outlives_reimports_and_takes_new_papers_of_either_spelling(collection, pair):
    merge(pair[0], [pair[1]])
    reimport(collection.documents.get(title="Digits"), "Le Cun, Yann")
    add_paper(collection, "Cheques", "Yann Le Cun")
    assert titles_by_person(collection) == [
        ("Yann LeCun", ["Cheques", "Digits", "Nets", "Pruning"])
    ]
    assert offered(collection) == []


def test_accounts_and_groups_follow_a_merge_and_its_undo(collection, pair, viewer):
    kept, other = pair
    Seat.objects.update(person=other)
    alone = create_group(collection, "Alone", "person", [other.pk])
    both = create_group(collection, "Both", "person", [kept.pk, other.pk])
    change = merge(kept, [other])
    assert (Seat.objects.get().person, list(alone.member_ids)) == (kept, [kept.pk])
    undo(change)
    refresh_people(collection)
    assert (Seat.objects.get().person, list(alone.member_ids)) == (other, [other.pk])
    assert set(both.member_ids) == {kept.pk, other.pk}
    assert titles_by_person(collection) == APART


def test_an_opt_out_covers_the_merged_person_until_the_undo(collection, pair):
    opt_out(pair[1])
    change = merge(pair[0], [pair[1]])
    assert not collection.people.public().exists()
    undo(change)
    assert collection.people.get(opted_out=True) == pair[1]


def test_an_opt_out_made_after_a_merge_holds_for_both_after_the_undo(collection, pair):
    change = merge(pair[0], [pair[1]])
    opt_out(pair[0])
    undo(change)
    assert not collection.people.public().exists()


def test_changes_to_one_person_are_undone_latest_first(collection, pair):
    add_paper(collection, "Energy", "Y. LeCun")
    first = merge(pair[0], [pair[1]])
    second = merge(collection.people.get(name="Y. LeCun"), [pair[0]])
    with pytest.raises(InputError, match="First undo"):
        undo(first)
    undo(second)
    undo(first)
    with pytest.raises(InputError, match="undone already"):
        undo(first)
    refresh_people(collection)
    assert titles_by_person(collection) == [("Y. LeCun", ["Energy"]), *APART]


def test_merging_two_authors_of_one_paper_counts_it_once(collection):
    add_paper(collection, "Nets", "Ann Lee", "A. Lee")
    change = merge(collection.people.get(name="Ann Lee"), [collection.people.get(name="A. Lee")])
    refresh_people(collection)
    assert titles_by_person(collection) == [("Ann Lee", ["Nets"])]
    undo(change)
    assert titles_by_person(collection) == [("A. Lee", ["Nets"]), ("Ann Lee", ["Nets"])]


def test_a_dismissed_suggestion_stays_away(collection, pair, manager, client_of):
    url = reverse("person_merge", args=[pair[0].pk])
    client_of(manager).post(url, {"other": pair[1].pk, "dismiss": ""})
    add_paper(collection, "Cheques", "Yann Le Cun")
    add_paper(collection, "Strokes", "Yann Le Cun")
    assert offered(collection) == []


def test_only_a_manager_of_the_collection_may_merge(pair, curator, outsider, client_of):
    url = reverse("person_merge", args=[pair[0].pk])
    assert client_of(curator).post(url, {"other": pair[1].pk}).status_code == 403
    assert client_of(outsider).post(url, {"other": pair[1].pk}).status_code == 404
    theirs = outsider.seats.get().collection.people.create(name="Otto")
    url = reverse("person_merge", args=[theirs.pk])
    assert client_of(outsider).post(url, {"other": pair[1].pk}).status_code == 400


@pytest.mark.parametrize("tab", ["manage", "namesakes", "withheld", "all", "staff", "history"])
def test_no_page_asks_more_of_the_database_for_more_people(
    collection, pair, manager, client_of, django_assert_max_num_queries, tab
):
    client, url = client_of(manager), reverse(f"people_{tab}", args=[collection.pk])
    with django_assert_max_num_queries(30) as few:
        assert client.get(url).status_code == 200
    count = len(few)
    add_paper(collection, "Margins", "Vladimir Vapnik", "Ann Lee", "Bo Ray")
    add_paper(collection, "Risk", "V. Vapnik")
    with django_assert_max_num_queries(count):
        client.get(url)
