import csv
import io
import json
from zipfile import ZipFile

import pytest
from django.urls import reverse

from annotation.campaigns import set_open
from corpus.documents import edit_document
from corpus.readers.files import read_files
from corpus.readers.source import Source
from evaluation.metrics.matching import AnswerKey, GoldPhrases
from evaluation.predictions import read_predictions
from tests.annotation.helpers import frozen_gold
from tests.factories import make_document, run_jobs
from tests.worked_collection import add_member_campaign


@pytest.fixture
def get(collection, viewer, client_of):
    def download(name, user=viewer, status=200, **query):
        response = client_of(user).get(reverse(f"export_{name}", args=[collection.pk]), query)
        assert (response.status_code, response.streaming) == (status, status == 200)
        return response.getvalue()

    return download


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_keyphrases_are_the_same_in_every_format_and_no_cell_is_a_formula(world, get):
    edit_document(world.documents[0].pk, {"title": "=SUM(A1)"})
    results = world.run.results.select_related("document")
    stored = {("", r.document.external_id): [k["phrase"] for k in r.keyphrases] for r in results}
    for form in ("csv", "xlsx", "jsonl"):
        assert read_predictions(Source(f"a.{form}", get("keyphrases", format=form))) == stored
    assert rows_of(get("keyphrases"))[0]["title"] == "'=SUM(A1)"
    sheet = ZipFile(io.BytesIO(get("keyphrases", format="xlsx"))).read("xl/worksheets/sheet1.xml")
    assert b">=SUM(A1)</t>" in sheet and b"<f" not in sheet
    get("keyphrases", status=400, format="pdf")
    get("keyphrases", status=404, run=10**9)


def test_gold_is_merged_or_each_annotators(world, get):
    source = f"version:{world.version.pk}"
    merged = {"decision trees": ["decision trees", "random forests"]}
    merged["neural networks"] = ["neural networks"]
    for name, form in (("a.jsonl", "jsonl"), ("a.zip", "key")):
        records = list(read_files([Source(name, get("gold", source=source, format=form))]))
        assert {record.id.replace("_", " "): record.keyphrases for record in records} == merged
        assert all("peer review" in record.text for record in records)
    rows = rows_of(get("gold", source=source, by_annotator="on"))
    assert {row["annotator"] for row in rows if row["phrase"] == "machine learning"} == {"ben"}
    keys = ZipFile(io.BytesIO(get("gold", source=source, format="key", by_annotator="on")))
    assert keys.read("anna/neural_networks.key") == b"neural networks\nbackpropagation\n"
    tagged = b"machine\tB\nlearning\tI\n"
    assert tagged not in get("gold", source=source, format="bio")
    each = ZipFile(io.BytesIO(get("gold", source=source, format="bio", by_annotator="on")))
    assert tagged in each.read("ben.bio") and tagged not in each.read("anna.bio")
    get("gold", status=400, source="supplied", by_annotator="on")
    get("gold", status=403, source=f"campaign:{world.campaign.pk}")


def test_exported_gold_still_accepts_variants(collection, get):
    version = frozen_gold(collection, {make_document(collection): ["tidal turbines"]}, "First")
    version.entries.update(keyphrases=[["tidal turbines", "TST"], ["grid"]])
    content = get("gold", source=f"version:{version.pk}", format="jsonl")
    [record] = read_files([Source("gold.jsonl", content)])
    answer = AnswerKey.of(GoldPhrases.supplied_with(record))
    assert answer.credits(["TST", "tidal turbine", "grids"]) == [0, None, 1]


def test_gold_of_members_names_its_group(world, get, annotator):
    source = f"version:{add_member_campaign(world, annotator)[1].pk}"
    line = json.loads(get("gold", source=source, format="jsonl"))
    assert (line["group"], line["keyphrases"]) == ("Teachers", ["decision trees"])
    get("gold", status=400, source=source, format="bio")


def test_no_file_shows_an_annotator_the_labels_of_their_items(world, get, annotator, viewer):
    set_open(world.campaign, True)
    asked = [("gold", {"source": "supplied", "format": f}) for f in ("csv", "jsonl", "bio")]
    for name, query in [*asked, ("keyphrases", {})]:
        assert b"backpropagation" in get(name, viewer, **query)
        assert b"backpropagation" not in get(name, annotator, **query)
    for user, count in ((viewer, 16), (annotator, 12)):
        assert get("documents", user, format="ris", keywords="supplied").count(b"KW  -") == count
    get("gold", annotator, 403, source=f"version:{world.version.pk}")


def test_a_double_surname_is_exported_whole_if_another_paper_shows_it(collection, get):
    for title, name in (("Tides", "Ana García Soto"), ("Waves", "García Soto, Ana")):
        make_document(collection, title, authors=[name], keyphrases=["seas"])
    run_jobs()
    bibtex = get("documents", format="bib", keywords="supplied").decode()
    assert bibtex.count("author = {García Soto, Ana}") == 2


def test_profiles_hold_corrections_and_their_pages_offer_each_format(world, get, viewer, client_of):
    rows = rows_of(get("profiles"))
    assert rows[0]["member"] == "Dmitri Haddad"
    assert next(r["phrase"] for r in rows if r["member"] == "Ada Lindqvist") == "teaching machines"
    lines = get("profiles", group=world.groups[1].pk, format="jsonl").splitlines()
    assert [json.loads(line)["group"] for line in lines] == ["marketing"] * 4
    browser, profile = client_of(viewer), world.people["Ada"].get_absolute_url()
    assert "download=xlsx" in browser.get(profile).text
    assert browser.get(profile, {"download": "xlsx"}).getvalue().startswith(b"PK")


def test_the_page_offers_what_there_is_to_members_only(world, viewer, manager, outsider, client_of):
    url = reverse("exports", args=[world.collection.pk])
    page = client_of(viewer).get(url).text
    assert "Supplied keyphrases" in page and "not frozen" not in page and "archive" not in page
    assert "Download the archive" in client_of(manager).get(url).text
    assert client_of(outsider).get(url).status_code == 404
