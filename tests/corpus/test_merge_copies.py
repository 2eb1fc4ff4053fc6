from dataclasses import replace

import pytest

from corpus.documents import edit_document
from corpus.imports.attachments import add_files
from corpus.imports.intake import store_records
from corpus.readers.record import Author, Record
from tests.corpus.reading import source

ORCID = "0000-0002-1825-0097"
SCOPUS = Record(
    id="2-s2.0-1",
    doi="10.1000/a",
    title="Tidal turbines in winter",
    abstract="Salt water wears the rotor bearings, so divers inspect them every month.",
    authors=[Author("Müller J.", source_id="scopus:1"), Author("Lee K.", source_id="scopus:2")],
    year=2019,
    keyphrases=["Tidal power", "wear"],
)
WOS = Record(
    id="WOS:9",
    doi="10.1000/a",
    title="TIDAL TURBINES IN WINTER",
    abstract="Salt water wears the rotor bearings.",
    authors=[Author("Muller, Jurgen", ORCID), Author("Lee, Kim"), Author("Wu, Bo")],
    year=2019,
    keyphrases=["TIDAL POWER", "diving"],
)


@pytest.fixture
def store(collection):
    def outcome(record):
        (found,) = store_records(collection, [record]).counts
        return found

    return outcome


@pytest.mark.parametrize("copies", [(SCOPUS, WOS), (WOS, SCOPUS)])
def test_two_databases_copies_give_the_fullest_of_each_field(store, collection, copies):
    assert [*map(store, copies * 2)] == ["new", "changed", "unchanged", "unchanged"]
    stored = collection.documents.get().as_record()
    assert (stored.title, stored.abstract) == (SCOPUS.title, SCOPUS.abstract)
    assert stored.authors == [
        Author("Muller, Jurgen", ORCID, "scopus:1"),
        Author("Lee, Kim", source_id="scopus:2"),
        Author("Wu, Bo"),
    ]
    assert sorted(map(str.lower, stored.keyphrases)) == ["diving", "tidal power", "wear"]


def test_each_source_can_still_correct_what_it_said(store, collection):
    store(SCOPUS), store(WOS)
    abstract = "Salt water wears the rotor bearings, so divers check."
    assert store(replace(SCOPUS, abstract=abstract, year=2020, keyphrases=["rust"])) == "changed"
    assert store(replace(WOS, authors=WOS.authors[:2], keyphrases=["divers"])) == "changed"
    stored = collection.documents.get()
    assert (stored.abstract, stored.year, stored.keyphrases) == (abstract, 2020, ["rust", "divers"])
    assert stored.author_names == ["Muller, Jurgen", "Lee, Kim"]


def test_a_file_without_ids_corrects_itself(store, collection):
    store(replace(SCOPUS, id="0123456789ab"))
    store(replace(SCOPUS, id="ba9876543210", abstract=WOS.abstract))
    assert collection.documents.get().abstract == WOS.abstract


@pytest.mark.parametrize("first_body", ["", "Old aims."])
def test_added_files_stay_while_an_import_corrects_the_body(store, collection, first_body):
    store(replace(SCOPUS, body=first_body))
    pk = collection.documents.get().pk
    for text in ("Week one.", "Week two."):
        add_files(pk, [source("notes.txt", text)])
    corrected = replace(SCOPUS, body="New aims.")
    assert [store(corrected), store(corrected)] == ["changed", "unchanged"]
    assert collection.documents.get().body == "New aims.\n\nWeek one.\n\nWeek two."

    edit_document(pk, {"body": "Mine.\n\nWeek one.\n\nWeek two."})
    store(replace(SCOPUS, body="Newer aims."))
    assert collection.documents.get().body == "Mine.\n\nWeek one.\n\nWeek two."
