from dataclasses import replace
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpus.documents import edit_document
from corpus.imports import intake
from corpus.imports.intake import add_separately, open_conflicts, store_records, update_stored
from corpus.readers.files import read_files
from corpus.readers.record import Author, Record, Refusal

TIDES = Record(
    id="1",
    title="Tidal turbines in winter",
    abstract="Salt water wears the rotor bearings, so divers inspect them every month.",
    authors=[Author("Lee, K.", orcid="0000-0002-1825-0097")],
    year=2019,
    tags=["energy"],
    keyphrases=["tidal power"],
)
SOIL = Record(id="1", title="Soil moisture", abstract="Probes measure how wet a field is.")


@pytest.fixture
def store(collection):
    def counts(*items):
        return {name: n for name, n in store_records(collection, items).tally.items() if n}

    return counts


def test_importing_again_changes_nothing(store, collection):
    items = TIDES, Refusal("a.csv", 3, "broken"), replace(SOIL, id="2")
    assert store(*items) == {"new": 2, "refused": 1}
    assert store(*items) == {"unchanged": 2, "refused": 1}
    assert collection.documents.count() == 2


def test_a_change_is_taken_and_named_but_an_empty_field_blanks_nothing(store, collection):
    store(TIDES)
    thin = Record(id="1", title=TIDES.title, body="New.", tags=["sea"], authors=[Author("Lee, K.")])
    assert store(thin) == {"changed": 1}
    assert collection.documents.get().as_record() == replace(
        TIDES, body="New.", tags=["energy", "sea"]
    )
    assert collection.imports.first().notes.get().cause == "body, tags"


def test_an_edit_outlives_a_reimport_and_does_not_hide_the_document_from_it(store, collection):
    store(TIDES)
    edit_document(collection.documents.get().pk, {"title": "Mine", "abstract": "My words."})
    assert store(TIDES) == store(replace(TIDES, id="other")) == {"unchanged": 1}
    assert store(replace(TIDES, abstract="Theirs.", year=2020)) == {"changed": 1}
    document = collection.documents.get()
    assert (document.title, document.abstract, document.year) == ("Mine", "My words.", 2020)


@pytest.mark.parametrize(
    "change",
    [
        {"doi": "10.1000/a", "title": "Tidal turbines in winter: a study", "abstract": "Other."},
        {"title": "TIDAL TURBINES IN WINTER.", "abstract": f"{TIDES.abstract} © 2019 Elsevier"},
        {"abstract": "", "authors": [Author("Kim Lee")]},
    ],
)
def test_another_databases_copy_is_matched_by_doi_or_content(store, change):
    store(replace(TIDES, doi="10.1000/a"))
    assert store(replace(TIDES, id="WOS:9", **change)) == {"changed": 1}


@pytest.mark.parametrize(
    "change",
    [{"abstract": "A course on ice."}, {"doi": "10.1000/b"}, {"authors": [Author("Bo Wu")]}],
)
def test_a_shared_title_alone_is_no_match(store, change):
    store(replace(TIDES, doi="10.1000/a"))
    assert store(replace(TIDES, id="2", **change)) == {"new": 1}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (TIDES, SOIL),
        (replace(TIDES, title=""), replace(SOIL, title="")),
        (replace(TIDES, doi="10.1000/a"), replace(TIDES, doi="10.1000/b")),
        (replace(TIDES, doi="10.1000/a"), replace(SOIL, id="2", doi="10.1000/a")),
    ],
)
def test_a_shared_id_that_disagrees_is_a_conflict_and_overwrites_nothing(
    store, collection, first, second
):
    store(first)
    assert store(second) == {"conflict": 1}
    assert collection.documents.get().as_record() == first


def test_a_conflict_added_separately_is_found_again_afterwards(store, collection):
    store(TIDES)
    report = store_records(collection, [SOIL])
    held = open_conflicts(report)
    add_separately(report.pk, held)
    add_separately(report.pk, held)
    report.refresh_from_db()
    assert (report.tally["new"], report.tally["conflict"]) == (1, 0)
    assert len({document.external_id for document in collection.documents.all()}) == 2
    assert store(TIDES, SOIL) == {"unchanged": 2}


def test_a_conflict_can_be_declared_the_same_document(store, collection):
    store(TIDES)
    report = store_records(collection, [replace(TIDES, title="Winter tides")])
    update_stored(report.pk, *open_conflicts(report))
    assert collection.documents.get().title == "Winter tides"


@pytest.mark.parametrize("batch_size", [1, 500])
def test_one_file_may_list_a_text_under_two_ids_but_two_files_share_it(
    store, batch_size, monkeypatch
):
    monkeypatch.setattr(intake, "MOST_RECORDS", batch_size)
    listed = [replace(TIDES, id=code, file="a.csv") for code in ("ENG1", "SEA1", "ENG1")]
    assert store(*listed, replace(TIDES, file="b.csv")) == {"new": 2, "unchanged": 2}


def test_a_zip_of_small_files_shares_its_queries(collection, tmp_path):
    def queries_for(files):
        with ZipFile(path := tmp_path / f"{files}.zip", "w") as bundle:
            for number in range(files):
                bundle.writestr(f"{files}-{number}.txt", f"Tide {number} of {files}\n\nIt rose.")
        with CaptureQueriesContext(connection) as queries:
            assert store_records(collection, read_files([path])).tally["new"] == files
        return len(queries)

    # SQLite takes only so many values in one statement.
    assert queries_for(2) + 20 > queries_for(200)


def test_queries_do_not_grow_with_the_records(store, django_assert_max_num_queries):
    with django_assert_max_num_queries(60):
        assert store(*(Record(id=str(n), title=f"Paper {n}") for n in range(200))) == {"new": 200}
