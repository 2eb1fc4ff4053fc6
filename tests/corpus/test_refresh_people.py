from corpus.documents import delete_document
from corpus.models import Seat
from corpus.people.decisions import disown, opt_out
from corpus.people.lookup import people_named
from corpus.people.refresh import refresh_people
from corpus.pipeline import PEOPLE
from corpus.readers.record import Author
from tests.factories import make_document, run_jobs
from tests.people import add_paper, reimport, titles_by_person


def test_authors_become_people_through_a_job(collection):
    make_document(collection, "Tides", ["LeCun, Yann", "Ann Lee"])
    make_document(collection, "Waves", ["Yann LeCun"])
    run_jobs()
    assert titles_by_person(collection) == [
        ("Ann Lee", ["Tides"]),
        ("Yann LeCun", ["Tides", "Waves"]),
    ]


def test_people_sort_by_family_name_under_their_fullest_spelling(collection):
    orcid = "0000-0002-1825-0097"
    for title, name in (("A", "Roe, Tom"), ("B", "Roe, Tom"), ("C", "Roe, Tom James")):
        add_paper(collection, title, Author(name, orcid))
    add_paper(collection, "D", "Zane, A", "Ayaz Z.", "Émile Ébert", "Bo van Dam", "Wang, YJ")
    add_paper(collection, "E", "García Márquez, Gabriel", "Ann Fox-Young", "Al Hill Jr.", "Li, Zhi")
    add_paper(collection, "F", "Gabriel García Márquez", "Lian, An", "Kerr J.-P.", "Meta AI")
    assert [person.name for person in collection.people.alphabetical()] == [
        *("Z. Ayaz", "Bo van Dam", "Émile Ébert", "Ann Fox-Young", "Gabriel García Márquez"),
        *("Al Hill Jr.", "J.-P. Kerr", "Zhi Li", "An Lian", "Meta AI", "Tom James Roe"),
        *("Y. J. Wang", "A. Zane"),
    ]


def test_documents_without_authors_start_no_work_on_people(collection):
    make_document(collection)
    run_jobs()
    assert not collection.jobs.filter(key__in=[PEOPLE, "expert index", "encoder"]).exists()


def test_a_person_keeps_their_row_when_a_reimport_spells_them_out(collection):
    paper = add_paper(collection, "Tides", "Lee, A.", "Bo Ray")
    person = collection.people.get(name="A. Lee")
    reimport(paper, "Bo Ray", "Ann Lee")
    person.refresh_from_db()
    assert (person.name, person.authorships.get().position) == ("Ann Lee", 1)


def test_a_different_author_does_not_inherit_the_row(collection):
    paper = add_paper(collection, "Tides", "Yi Wang")
    before = collection.people.get()
    reimport(paper, "Yu Wang")
    assert collection.people.get() != before


def test_not_my_paper_outlives_reimports(collection):
    paper = add_paper(collection, "Tides", "Ann Lee")
    add_paper(collection, "Waves", "Ann Lee")
    disown(collection.people.get(), paper)
    for authors in (["Lee, Ann"], ["Bo Ray"], ["A. Lee"]):
        reimport(paper, *authors)
    assert titles_by_person(collection) == [("Ann Lee", ["Waves"])]


def test_an_account_follows_when_new_evidence_joins_two_people(collection, viewer):
    add_paper(collection, "Tides", "Lee, A.", "Bo Ray")
    add_paper(collection, "Waves", "Ann Lee")
    short = collection.people.get(name="A. Lee")
    Seat.objects.update(person=short)
    opt_out(short)
    add_paper(collection, "Foam", "Ann Lee", "Bo Ray")
    person = collection.people.listed().get(name="Ann Lee")
    assert (person.authorships.count(), person.opted_out) == (3, True)
    assert Seat.objects.get().person == person


def test_a_person_with_an_account_outlives_their_papers_and_gets_them_back(collection, viewer):
    paper = add_paper(collection, "Tides", "Ann Lee", "Bo Ray")
    ann = collection.people.get(name="Ann Lee")
    Seat.objects.update(person=ann)
    delete_document(paper)
    refresh_people(collection)
    assert list(collection.people.values_list("name", "listed")) == [("Ann Lee", False)]
    add_paper(collection, "Tides", "Lee, Ann")
    assert collection.people.listed().get() == ann


def test_a_namesake_with_another_orcid_gets_a_new_row(collection):
    add_paper(collection, "Tides", Author("Wei Chen", "0000-0002-1825-0097"))
    first = collection.people.get()
    add_paper(collection, "Bees", Author("Wei Chen", "0000-0001-5109-3700"))
    assert first.authorships.get().document.title == "Tides"
    assert not collection.suggestions.exists()


def test_a_person_is_found_by_any_spelling_in_any_order(collection):
    add_paper(collection, "Tides", Author("Émile Zola", "0000-0002-1825-0097"), "Bo Ray")
    add_paper(collection, "Waves", Author("E. Roux", "0000-0002-1825-0097"))
    for typed in ("zola, emi", "ÉMILE", "roux"):
        assert people_named(collection.people.all(), typed).get().name == "Émile Zola"


def test_a_finished_search_takes_whole_words_only(collection):
    add_paper(collection, "Tides", "Arthur Stewart", "Art Zed", "Ann Art")
    found = people_named(collection.people.alphabetical(), "ART", typing=False)
    assert [person.name for person in found] == ["Ann Art", "Art Zed"]
    assert not people_named(collection.people.all(), " , ", typing=False)
