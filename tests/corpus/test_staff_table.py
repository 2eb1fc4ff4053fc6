import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from common.errors import InputError
from corpus.identity.staff_table import StaffRow, read_staff
from corpus.people.decisions import merge, set_staff
from corpus.people.refresh import refresh_people
from corpus.people.suggestions import open_suggestions
from corpus.readers.record import Author
from corpus.readers.source import Source
from tests.people import add_paper, titles_by_person

ORCID = "0000-0002-1825-0097"


def rows(text, encoding="utf-8"):
    return read_staff(Source("staff.csv", text.encode(encoding)))


def departments(collection):
    return {g.name: sorted(m.person.name for m in g.members.all()) for g in collection.groups.all()}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f'name,orcid,department\n"Lee, Zoé",{ORCID},Physics\n', "utf-8"),
        (
            f"Staff 2024\r\n\r\nDept;Full Name;ORCID iD\r\nPhysics;Lee, Zoé;https://orcid.org/{ORCID}\r\n",
            "cp1252",
        ),
        ("First name\tSurname\tORCID\tSchool\nZoé\tLee\t218250097\tPhysics\n", "utf-16"),
    ],
)
def test_a_table_is_read_as_people_save_it(text, encoding):
    assert rows(text, encoding) == [StaffRow("Lee, Zoé", ORCID, "Physics")]


@pytest.mark.parametrize(
    "header",
    [
        "Employee ID,Employee Name,Department Name",
        "Department Code,staff_member_name,Home Department",
        "Supervisor Name,Name of Researcher,Org Unit Description",
        "Faculty,Faculty Name,Dept. Name",
        "Project Name,Name,Faculty Name",
    ],
)
def test_columns_are_found_by_the_headings_of_personnel_systems(header):
    assert rows(f"{header}\nX1,Ann Lee,Physics\n") == [StaffRow("Ann Lee", "", "Physics")]


def test_a_faculty_name_is_a_person_or_a_department_but_not_both():
    assert rows("Faculty Name\nAnn Lee\n") == [StaffRow("Ann Lee", "", "")]
    table = "Employee First Name,Employee Last Name,Faculty Name\nAnn,Lee,Arts\n"
    assert rows(table) == [StaffRow("Lee, Ann", "", "Arts")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,orcid\nAnn Lee,12\n", "line 2: “12” is not an ORCID"),
        ("name,department\nAnn Lee,Physics\n,Physics\n", "line 3: no name"),
        ("name,department\n", "no rows"),
        ("colour,size\nred,3\n", "no header row"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        rows(text)


def test_only_staff_are_listed_and_departments_become_groups(collection, manager, client_of):
    add_paper(collection, "Tides", Author("A. Smith", ORCID), "Bo K. Ray", "Cy Orr")
    table = f"name,orcid,department\nAnn Lee,{ORCID},Physics\nBo Ray,,physics; Art\nDi Fox,,Art\n"
    url, client = reverse("people_staff", args=[collection.pk]), client_of(manager)
    page = client.post(url, {"table": SimpleUploadedFile("staff.csv", table.encode())}, follow=True)
    assert "3 people in 2 departments; 2 with papers" in page.text
    refresh_people(collection)
    assert titles_by_person(collection) == [("Ann Lee", ["Tides"]), ("Bo Ray", ["Tides"])]
    assert departments(collection) == {"Art": ["Bo Ray"], "Physics": ["Ann Lee", "Bo Ray"]}
    client.post(reverse("people_staff_remove", args=[collection.pk]))
    assert (collection.people.listed().count(), departments(collection)) == (3, {})


def test_a_refused_table_changes_nothing(collection, manager, client_of):
    set_staff(collection, rows("name\nAnn Lee\n"))
    file = SimpleUploadedFile("staff.csv", b"name,orcid\nBo Ray,?!\n")
    page = client_of(manager).post(reverse("people_staff", args=[collection.pk]), {"table": file})
    assert "is not an ORCID" in page.text
    assert collection.staff.get().name == "Ann Lee"


def test_papers_imported_later_find_their_staff(collection):
    set_staff(collection, rows("name,department\nAnn Lee,Physics\nBo Ray,Physics\n"))
    add_paper(collection, "Tides", "Lee, Ann", "Bo K. Ray", "Cy Orr")
    assert departments(collection) == {"Physics": ["Ann Lee", "Bo Ray"]}


def test_initials_wait_for_a_manager_whose_choice_outlives_a_new_table(collection):
    add_paper(collection, "Tides", "Wang, Y.")
    set_staff(collection, rows("name,department\nYi Wang,Physics\n"))
    refresh_people(collection)
    assert titles_by_person(collection) == []
    offer = open_suggestions(collection).get()
    merge(offer.person, [offer.other])
    set_staff(collection, rows(f"name,orcid,department\nYi Wang,{ORCID},Art\n"))
    refresh_people(collection)
    assert departments(collection) == {"Art": ["Yi Wang"]}


def test_a_namesake_with_another_orcid_is_not_staff(collection):
    add_paper(collection, "Tides", Author("Ann Lee", "0000-0001-5109-3700"))
    set_staff(collection, rows(f"name,orcid\nAnn Lee,{ORCID}\n"))
    refresh_people(collection)
    assert titles_by_person(collection) == []


def test_the_orcid_in_the_table_parts_and_joins_papers_that_come_later(collection):
    add_paper(collection, "Tides", "Ann Lee")
    set_staff(collection, rows(f"name,orcid\nAnn Lee,{ORCID}\n"))
    add_paper(collection, "Bees", Author("Ann Lee", "0000-0001-5109-3700"))
    add_paper(collection, "Waves", Author("Ann Smith", ORCID))
    assert titles_by_person(collection) == [("Ann Lee", ["Tides", "Waves"])]
