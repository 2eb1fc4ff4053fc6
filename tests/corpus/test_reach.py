"""Working out only the people whom a change reaches must give what weighing everyone would."""

import random

import pytest

from corpus.documents import add_records, delete_document, edit_document
from corpus.identity.staff_table import StaffRow
from corpus.models import Authorship
from corpus.people import decisions, refresh
from corpus.pipeline import PEOPLE
from corpus.readers.record import Author
from tests.factories import run_jobs, start_as_upgraded
from tests.people import record

pytestmark = pytest.mark.usefixtures("without_keyphrases")

GIVEN = ("A.", "Ann", "Amy", "Ann B.", "B.", "Bo", "Chris", "Christopher", "C.", "Wei", "Li")
RARE_GIVEN = ("D.", "E.", "F.", "G.", "H.")
FAMILIES = ("Roe", "Wei", "Li", "Le Cun", "LeCun", "Schölkopf", "Schoelkopf")
FAMILIES += tuple(f"Oak{letter}" for letter in "abcdfghijklmnop")
ORCIDS = ("0000-0002-1825-0097", "0000-0001-5109-3700", "0000-0002-1694-233X")


def authors(dice):
    def author():
        name = f"{dice.choice(FAMILIES)}, {dice.choice(GIVEN)}"
        if dice.random() < 0.15:
            name = f"Roe, {dice.choice(RARE_GIVEN)}"
        orcid = dice.choice(ORCIDS) if dice.random() < 0.04 else ""
        return Author(name, orcid, f"scopus:{dice.randrange(4)}" if dice.random() < 0.04 else "")

    return [author() for _ in range(dice.randint(1, 3))]


def change(collection, dice):
    paper = dice.choice(list(collection.documents.order_by("pk")))
    people = collection.people.current().exclude(authorships=None).order_by("pk")
    person, other = dice.sample(list(people), 2)
    own = list(person.authorships.order_by("document").values_list("document", flat=True))
    last = collection.person_changes.filter(undone=False).order_by("pk").last()
    match dice.choice(["add", "add", "add", "edit", "delete", "merge", "split", "disown", "undo"]):
        case "edit":
            edit_document(paper.pk, {"authors": [each.as_dict() for each in authors(dice)]})
        case "delete":
            delete_document(paper)
        case "merge":
            decisions.merge(person, [other])
        case "split" if len(own) > 1:
            decisions.split(person, own[:1])
        case "disown":
            decisions.disown(person, own[0])
        case "undo" if last:
            decisions.undo(last)
        case _:
            add_records(collection, [record("Tides", *authors(dice))])


def state_of(collection):
    return (
        list(collection.people.order_by("pk").values()),
        sorted(Authorship.objects.values_list("document", "position", "person", "name")),
        set(collection.suggestions.values_list("person", "other", "reason")),
    )


@pytest.mark.parametrize("seed", range(4))
def test_weighing_everyone_afterwards_changes_nothing(collection, seed):
    dice = random.Random(seed)
    add_records(collection, [record("Tides", *authors(dice)) for _ in range(30)])
    if seed % 2:
        names = ("Ann Roe", "Chris Oaka", "Bo Oakb", "Wei Li", "Amy Oakc")
        decisions.set_staff(collection, [StaffRow(name, "", "") for name in names])
    run_jobs()
    for _ in range(12):
        refresh.refresh_people(collection)
        change(collection, dice)
        run_jobs()
        reached = state_of(collection)
        refresh.refresh_people(collection)
        assert state_of(collection) == reached


def test_one_more_paper_weighs_only_the_names_that_it_bears_on(collection, monkeypatch):
    add_records(collection, [record("Tides", f"Ann {name}", "Bo Ray", "Jr.") for name in FAMILIES])
    run_jobs()
    weighed, resolver = [], refresh.Resolver
    monkeypatch.setattr(refresh, "Resolver", lambda *all: weighed.extend(all[0]) or resolver(*all))
    add_records(collection, [record("Waves", "Roe, Ann", "Cy Orr")])
    run_jobs()
    assert {mention.name.family for mention in weighed} == {"roe", "orr"}
    assert collection.people.get(name="Ann Roe").authorships.count() == 2
    assert not collection.input_changes.exists()


def test_editing_a_text_leaves_the_people_alone(collection):
    [paper] = add_records(collection, [record("Tides", "Ann Roe")])
    run_jobs()
    edit_document(paper.pk, {"abstract": "Twice a day."})
    assert not collection.jobs.active().filter(key=PEOPLE)


def test_a_name_that_makes_its_family_common_parts_others_of_that_family(collection):
    add_records(collection, [record("Tides", f"Oaka, {initial}.") for initial in "AABCDEFG"])
    run_jobs()
    assert collection.people.filter(name="A. Oaka").count() == 1
    add_records(collection, [record("Waves", "Oaka, H.")])
    run_jobs()
    assert collection.people.filter(name="A. Oaka").count() == 2


def test_an_upgrade_weighs_everyone_though_a_small_change_was_waiting(collection):
    add_records(collection, [record("Tides", "Ann Roe")])
    run_jobs()
    collection.people.update(sort_name="older")
    add_records(collection, [record("Waves", "Cy Orr")])
    start_as_upgraded()
    run_jobs()
    assert not collection.people.filter(sort_name="older")
