"""Files as people bring them a second time, through the preview and into the collection."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpus.documents import add_records
from corpus.imports import intake, stages
from corpus.imports.intake import store_records
from corpus.models import Collection
from corpus.readers.files import read_files
from corpus.readers.record import Record
from tests.factories import run_jobs

TEMPLATE = " ".join(f"Rule {word} applies to all." for word in "abcdefghijklmnopqrstuvwxyz")
BIOLOGY = "Course Syllabus\n\nCells divide, and genes pass traits on to offspring."
LAW = "Course Syllabus\n\nTorts, contracts and remedies before English courts."
ABSTRACT = "Salt water wears the rotor bearings so divers inspect them every month."
TITLE = "Tidal turbines in winter and the wear of their rotor bearings under ice in northern seas"
pytestmark = pytest.mark.usefixtures("without_keyphrases")


def preview(collection, *files):
    uploads = [
        SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())
        for name, text in files
    ]
    upload = stages.begin_import(collection, uploads, None)
    run_jobs()
    return collection.imports.get(pk=upload.pk)


def confirm(upload, **corrections):
    """The outcomes, which are those that the preview foretold."""
    if corrections:
        stages.read_again(upload.pk, None, **{"columns": {}} | corrections)
        run_jobs()
        upload.refresh_from_db()
    expected = upload.preview["expected"]
    stages.confirm_import(upload.pk, None)
    run_jobs()
    upload.refresh_from_db()
    assert upload.tally == expected
    return {outcome: count for outcome, count in expected.items() if count}


@pytest.fixture
def upload(collection):
    return lambda name, text, **fixes: confirm(preview(collection, (name, text)), **fixes)


@pytest.fixture
def command(collection, tmp_path):
    def outcome(name, text):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
        return {k: n for k, n in store_records(collection, read_files([path])).tally.items() if n}

    return outcome


def bodies(collection):
    return list(collection.documents.order_by("pk").values_list("body", flat=True))


def test_two_files_of_one_name_and_title_are_two_documents(upload, collection):
    assert [upload("syllabus.txt", text) for text in (BIOLOGY, LAW)] == [{"new": 1}] * 2
    assert [upload("syllabus.txt", text) for text in (BIOLOGY, LAW)] == [{"unchanged": 1}] * 2
    assert upload("syllabus.txt", f"{LAW} And trusts.") == {"changed": 1}
    assert [body[:5] + body[-7:] for body in bodies(collection)] == ["Cellsspring.", "Tortstrusts."]
    assert len(set(collection.documents.values_list("external_id"))) == 2


def test_files_from_one_template_never_overwrite_each_other(upload, collection):
    upload("syllabus.txt", f"{BIOLOGY} {TEMPLATE}")
    assert upload("syllabus.txt", f"{LAW} {TEMPLATE}") == {"conflict": 1}
    assert upload("law.txt", f"{LAW} {TEMPLATE}") == {"new": 1}
    assert upload("blank.txt", f"Course Syllabus\n\n{TEMPLATE}") == {"new": 1}
    assert [body[:5] for body in bodies(collection)] == ["Cells", "Torts", "Rule "]


def test_one_word_tells_two_files_apart_but_a_corrected_spelling_does_not(upload):
    text = f"Course Syllabus\n\n%s 101: greetings. {TEMPLATE}"
    assert upload("FRE101.txt", text % "Frennch") == upload("SPA101.txt", text % "Spanish")
    assert upload("FRE101.txt", text % "French") == {"changed": 1}


def test_a_row_number_and_a_common_title_are_no_identity(upload):
    sheet = "id,title,description\n1,Introduction,%s\n"
    upload("physics.csv", sheet % "Physics of heat.")
    assert upload("law.csv", sheet % "Law of contract.") == {"conflict": 1}
    assert upload("physics.csv", sheet % "Light and sound.") == {"changed": 1}


def test_two_volumes_of_one_title_are_two_documents(upload):
    sheet = "title,authors,volume\n" + "".join(f"Soils,Ann Lee,{n}\n" for n in (1, 2, 1))
    assert upload("a.csv", sheet) == {"new": 2, "unchanged": 1}
    assert upload("a.csv", sheet) == {"unchanged": 3}


def test_a_folder_tells_a_revised_file_from_another_of_its_name(command, collection):
    assert command("bio/syllabus.txt", f"{BIOLOGY} {TEMPLATE}") == {"new": 1}
    assert command("law/syllabus.txt", f"{LAW} {TEMPLATE}") == {"new": 1}
    revised = f"Course Syllabus\n\nEquity. {TEMPLATE}"
    assert command("law/syllabus.txt", revised) == {"changed": 1}
    assert [body[:5] for body in bodies(collection)] == ["Cells", "Equit"]


def test_a_file_named_for_a_course_gives_it_its_text(upload, collection):
    upload("courses.csv", "code,title,description\nBIO1,Course Syllabus,Life.\n")
    assert upload("BIO1.txt", BIOLOGY) == {"changed": 1}
    assert collection.documents.get().text.startswith("Course Syllabus\n\nLife.\n\nCells")


def test_the_preview_shows_what_an_update_would_change(upload, collection, client_of, curator):
    upload("a.csv", f"id,title,abstract,year\n1,Tides,{TEMPLATE} Old end.,2019\n")
    again = preview(
        collection, ("a.csv", f"id,title,abstract,year\n1,Tides,{TEMPLATE} New.,2020\n")
    )
    page = client_of(curator).get(again.get_absolute_url()).text
    for shown in ("What would change", "to all. Old end.", "to all. New.", "2019", "2020"):
        assert shown in page


def test_a_corrected_mapping_is_remembered_for_that_sheet_alone(upload, collection):
    header = "Name,What it says,Faculty"
    chosen = {"What it says": "abstract", "Faculty": "tags"}
    upload("a.csv", f"{header}\nOptics,Light bends.,Physics\n", columns=chosen)
    later = f"{header},Credits\nOptics,Light bends.,Physics,5\nSound,Air moves.,Physics,5\n"
    assert upload("next year.csv", later) == {"new": 1, "unchanged": 1}
    assert collection.documents.tagged("Physics").exclude(abstract="").count() == 2
    upload("b.csv", "Title,Abstract,Year,Faculty\nTides,They turn.,2019,Ann Lee\n")
    assert collection.documents.get(title="Tides").tags == []


def test_a_chosen_encoding_is_remembered_for_that_file(upload, collection):
    sheet = "Title;Authors\nPeat;Łaska, Paweł\n".encode("cp1250")
    confirm(preview(collection, ("a.txt", LAW), ("staff.csv", sheet)), encoding="Windows-1250")
    assert upload("staff.csv", sheet) == {"unchanged": 1}
    upload("other.csv", "Title;Authors\nIce;Søren Dahl\n".encode("cp1252"))
    stored = collection.documents.order_by("pk")[1:]
    assert [each.author_names for each in stored] == [["Łaska, Paweł"], ["Søren Dahl"]]


@pytest.mark.parametrize(
    ("cut", "abstract", "outcome"),
    [
        (TITLE[:70], "", "changed"),
        (TITLE[:41], ABSTRACT, "changed"),
        (f"{TITLE[:18]}...", ABSTRACT, "changed"),
        (f"{TITLE}: a field study", "", "changed"),
        (f"{TITLE}; [Turbinas de marea]", ABSTRACT, "changed"),
        (f"{TITLE}. Part II", ABSTRACT, "new"),
        (f"{TITLE}: Reply", "", "new"),
        (TITLE[:41], "Another study of quite different things.", "new"),
    ],
)
def test_a_title_that_one_export_cuts_short_is_the_same_paper(
    upload, collection, cut, abstract, outcome
):
    upload("a.csv", f"id,title,abstract,authors,year\nA,{TITLE},{ABSTRACT},Lee K,2019\n")
    second = f'id,title,abstract,authors,year\nB,"{cut}",{abstract},Kim Lee,2019\n'
    assert upload("b.csv", second) == {outcome: 1}
    assert collection.documents.order_by("pk").first().title.startswith(TITLE)


def test_two_books_of_a_series_stay_apart(upload):
    book = "@book{%s, title={Shifting Ground}, subtitle={%s}, author={Doe, Ann}, year=2019}"
    assert upload("a.bib", book % ("a", "Marshes")) == upload("b.bib", book % ("b", "Dunes"))


def test_rows_that_share_only_a_title_are_not_one_document(upload):
    sheet = "title,authors,year\nEditorial,Ann Lee,2019\nEditorial,Bo Wu,2020\n"
    assert [upload("a.csv", sheet), upload("a.csv", sheet)] == [{"new": 2}, {"unchanged": 2}]


@pytest.mark.parametrize(("name", "heading"), [("b.csv", "title"), ("a.csv", "Item Title")])
def test_files_without_ids_add_to_each_other_and_correct_only_themselves(
    upload, collection, name, heading
):
    upload("a.csv", f"title,abstract,keywords\n{TITLE},{ABSTRACT},wear\n")
    upload(name, f"{heading},abstract,keywords\n{TITLE},{ABSTRACT[:36]},ice\n")
    stored = collection.documents.get()
    assert (stored.abstract, stored.keyphrases) == (ABSTRACT, ["wear", "ice"])
    upload("a (1).csv", f"title,abstract,keywords\n{TITLE},{ABSTRACT[:53]},rust\n")
    stored = collection.documents.get()
    assert (stored.abstract, stored.keyphrases) == (ABSTRACT[:53], ["rust", "ice"])


def test_importing_again_cleans_what_an_earlier_release_stored(upload, collection):
    title = "Soil CO<inf>2</inf> flux under snow"
    old = Record(id="0123456789ab", title=title, abstract=ABSTRACT, keyphrases=["Tide (band)"])
    add_records(collection, [old])
    sheet = f"title,abstract,keywords.display_name\n{title},{ABSTRACT},Tide (band)\n"
    assert upload("works.csv", sheet) == {"changed": 1}
    stored = collection.documents.get()
    assert (stored.title, stored.keyphrases) == ("Soil CO2 flux under snow", [])


ROWS = st.tuples(
    st.sampled_from(["", "1", "2"]),
    st.sampled_from([TITLE, TITLE[:70], "Editorial"]),
    st.sampled_from(["", ABSTRACT, ABSTRACT[:50], "Probes measure soil."]),
    st.sampled_from(["", "Ann Lee", "Bo Wu"]),
    st.sampled_from(["", "10.1000/a"]),
)
SHEETS = st.lists(ROWS, min_size=1, max_size=4).map(
    lambda rows: "\n".join(["id,title,abstract,authors,doi", *map(",".join, rows)])
)


@settings(max_examples=25, suppress_health_check=list(HealthCheck), deadline=None)
@given(st.lists(SHEETS, min_size=2, max_size=4), st.sampled_from([1, 2, 500]))
def test_the_preview_counts_an_upload_that_repeats_itself(db, monkeypatch, sheets, batch_size):
    monkeypatch.setattr(intake, "MOST_RECORDS", batch_size)
    collection = Collection.objects.create(name="Repeats")
    files = [(f"{number}.csv", sheet) for number, sheet in enumerate(sheets)]
    confirm(preview(collection, files[0]))
    outcomes = confirm(preview(collection, *files[1:], files[1]))
    assert sum(outcomes.values()) == sum(sheet.count("\n") for sheet in [*sheets[1:], sheets[1]])
