"""Exports of further databases and programs, in small model-written samples."""

import io
import json
import zipfile

import pytest

from tests.corpus.reading import names, read, read_one, refusal_of

RIS = (
    "TY  - JOUR\nTI  - Tides\nAU  - Kim Lee\nAU  - Bo Wu\nAB  - Salt & wear.\nPY  - 2019\nER  - \n"
)
MEDLINE = "PMID- 1\nTI  - Tides\nFAU - Kim Lee\nFAU - Bo Wu\nAB  - Salt & wear.\nDP  - 2019\n"
WORK = {
    "type": "journal-article",
    "title": ["Tides"],
    "abstract": "<jats:p>Salt &amp; wear.</jats:p>",
    "author": [{"name": "Kim Lee"}, {"name": "Bo Wu"}],
    "issued": {"date-parts": [[2019, 1]]},
}
SAME_PAPER = {
    "endnote.txt": "%0 Book\n%A Kim Lee\n%A Bo Wu\n%T Tides\n%D 2019\n%X Salt &\nwear.\n",
    "tags.ris": RIS.replace("Tides", "<i>Tides</i>").replace("&", "&amp;"),
    "dashes.ris": RIS.replace("-", "–"),
    "copied.txt": MEDLINE.replace(" ", "\xa0"),
    "crossref.json": json.dumps({"status": "ok", "message": {"items": [WORK]}}),
    "openalex.csv": "display_name,publication_year,authorships.author.display_name,abstract\n"
    "Tides,2019,Kim Lee|Bo Wu,Salt & wear.\n",
    "courses.csv": "```csv\ntitle,year,teachers,description\n"
    "Tides,2019,Kim Lee;Bo Wu,<p><b>Salt</b>&nbsp;&amp; wear.</p>\n```\n",
}


@pytest.mark.parametrize("name", SAME_PAPER)
def test_every_dialect_gives_the_same_paper(name):
    record = read_one(name, SAME_PAPER[name])
    assert (record.title, record.abstract, record.year) == ("Tides", "Salt & wear.", 2019)
    assert names(record) == ["Kim Lee", "Bo Wu"]


def test_a_cell_that_mentions_tags_keeps_them():
    assert read_one("a.csv", "title\nThe <p> and </p> tags\n").title == "The <p> and </p> tags"


def test_a_pandas_table_gives_a_document_a_row():
    records, _ = read("a.json", '{"id": {"0": "a", "1": "b"}, "title": {"0": "Sea", "1": "Soil"}}')
    assert [(record.id, record.title) for record in records] == [("a", "Sea"), ("b", "Soil")]


def test_a_tokenised_text_is_one_paragraph():
    text = "Salt water wears the bearings of tidal turbines in winter ."
    assert read_one("a.jsonl", json.dumps({"document": text.split()})).body == text


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("Lee, K., Wu, B., et al.", ["Lee, K.", "Wu, B."]),
        ("K Lee, BJ Wu…", ["K Lee", "BJ Wu"]),
        ("Lee K, van Dam BJ; Tide Study Group", ["Lee K", "van Dam BJ", "Tide Study Group"]),
    ],
)
def test_a_shortened_or_mixed_author_list_gives_its_people(cell, people):
    assert names(read_one("a.csv", f'title,authors\nTides,"{cell}"\n')) == people


def test_a_zip_from_macos_keeps_the_accents_in_its_names():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("Caf##s.txt", "Queues form.")
    assert read_one("a.zip", file.getvalue().replace(b"Caf##", "Café".encode())).id == "Cafés"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scopus.txt", "Scopus\nEXPORT DATE: 2 May 2024\n\nLee K.\nTides\n", "CSV or RIS"),
        ("a.xls", "<html><table><tr><td>Title", "web page"),
    ],
)
def test_an_export_that_cannot_be_read_says_what_to_bring_instead(name, content, cause):
    assert cause in refusal_of(name, content)
