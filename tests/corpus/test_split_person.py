import pytest

from common.errors import InputError
from corpus.identity.staff_table import StaffRow
from corpus.people.decisions import disown, set_staff, split, undo
from corpus.people.refresh import refresh_people
from corpus.people.suggestions import open_suggestions
from corpus.readers.record import Author
from tests.people import add_paper, reimport

ORCID = "0000-0002-1825-0097"
TIDES = "Tidal turbines feed the island grid, and salt water wears their rotor bearings."
BEES = "Wild bees visit the orchard in spring, and pesticides shorten their foraging trips."


@pytest.fixture
def chen(collection):
    for title in ("Rotors", "Bearings", "Grids"):
        add_paper(collection, title, "Wei Chen", "Ann Lee", abstract=TIDES)
    for title in ("Orchards", "Hives"):
        add_paper(collection, title, "Wei Chen", "Bo Ray", abstract=BEES)
    return collection.people.get(name="Wei Chen")


def papers_of_each_chen(collection):
    chens = collection.people.listed().filter(name="Wei Chen").order_by("pk")
    return [sorted(each.document.title for each in p.authorships.owned()) for p in chens]


def bee_papers(collection):
    return list(
        collection.documents.filter(abstract=BEES).order_by("pk").values_list("pk", flat=True)
    )


def test_papers_with_other_coauthors_and_another_subject_are_offered(collection, chen):
    suggestion = open_suggestions(collection).get()
    assert (suggestion.person, suggestion.documents) == (chen, bee_papers(collection))


def test_other_coauthors_on_the_same_subject_raise_no_doubt(collection):
    for title, coauthor in zip("ABCD", ["Ann Lee", "Ann Lee", "Bo Ray", "Bo Ray"], strict=True):
        add_paper(collection, title, "Wei Chen", coauthor, abstract=TIDES)
    add_paper(collection, "Hives", "Cy Orr", abstract=BEES)
    assert not open_suggestions(collection).exists()


def test_a_split_outlives_reimports_and_new_papers_follow_their_coauthors(collection, chen):
    split(chen, bee_papers(collection))
    reimport(collection.documents.get(title="Hives"), "Bo Ray", "Chen, Wei")
    add_paper(collection, "Pollen", "Wei Chen", "Bo Ray")
    assert papers_of_each_chen(collection) == [
        ["Bearings", "Grids", "Rotors"],
        ["Hives", "Orchards", "Pollen"],
    ]
    assert not open_suggestions(collection).exists()


def test_a_disowned_paper_can_go_to_its_author_and_the_undo_disowns_it_again(collection, chen):
    disown(chen, collection.documents.get(title="Hives"))
    change = split(chen, bee_papers(collection))
    assert papers_of_each_chen(collection)[1] == ["Hives", "Orchards"]
    undo(change)
    refresh_people(collection)
    assert papers_of_each_chen(collection) == [["Bearings", "Grids", "Orchards", "Rotors"]]


def test_a_split_must_take_some_papers_and_leave_some(collection, chen):
    for ids in ([], collection.documents.values_list("pk", flat=True)):
        with pytest.raises(InputError):
            split(chen, ids)
    assert collection.people.count() == 3


@pytest.mark.parametrize("table_first", [True, False])
@pytest.mark.parametrize(
    ("numbered", "owned"),
    [(["Tides"], "Tides"), (["Bees"], "Bees"), (["Tides", "Bees"], "Tides")],
)
def test_after_a_split_one_half_has_the_orcid_and_is_the_one_on_the_staff(
    collection, numbered, owned, table_first
):
    for title in ("Bees", "Tides"):
        add_paper(collection, title, Author("Wei Chen", ORCID if title in numbered else ""))
    staff, chen = [StaffRow("Wei Chen", ORCID, "Physics")], collection.people.get()
    if table_first:
        set_staff(collection, staff)
    change = split(chen, [collection.documents.get(title="Bees").pk])
    refresh_people(collection)
    set_staff(collection, staff)
    add_paper(collection, "Waves", Author("Chen, W.", ORCID))
    assert collection.people.get(orcid=ORCID) == collection.staff.get().person
    assert papers_of_each_chen(collection) == [[owned, "Waves"]]
    undo(change)
    refresh_people(collection)
    assert collection.people.listed().get(orcid=ORCID) == chen
    assert papers_of_each_chen(collection) == [["Bees", "Tides", "Waves"]]
