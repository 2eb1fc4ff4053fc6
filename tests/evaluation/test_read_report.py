import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.campaigns import set_open
from extraction.models import Run
from tests.evaluation.helpers import (
    add_analysed,
    campaign_of,
    finished_report,
    invented_records,
    upload,
)
from tests.factories import make_document, run_jobs


@pytest.fixture
def documents(collection):
    return add_analysed(
        collection, [replace(r, title=f"Paper {r.id}") for r in invented_records(3)]
    )


@pytest.fixture
def report(collection, documents):
    return finished_report(collection).report


def content(response):
    assert response.status_code == 200
    return response.getvalue().decode("utf-8-sig")


def test_without_gold_the_page_says_so_and_shows_no_score(collection, manager, client_of):
    make_document(collection)
    page = content(client_of(manager).get(reverse("reports", args=[collection.pk])))
    assert "nothing to evaluate" in page
    assert "0.0" not in page


def test_a_curator_uploads_predictions_and_reads_the_leaderboard(
    collection, documents, curator, client_of
):
    rows = "id,phrase\n" + "".join(f"{d.external_id},{d.keyphrases[0]}\n" for d in documents)
    client, url = client_of(curator), reverse("reports", args=[collection.pk])
    refused = client.post(
        url, {"gold": "supplied", "predictions": SimpleUploadedFile("x.csv", b"?")}
    )
    assert "x.csv" in content(refused)
    file = SimpleUploadedFile("outside.csv", rows.encode())
    started = client.post(url, {"gold": "supplied", "predictions": file})
    run_jobs()
    assert "outside scores 16.7 by F1@10" in content(client.get(started.url))
    assert "outside scores 66.7 by F1@all" in content(client.get(started.url, {"metric": "f1@all"}))


def test_one_click_makes_a_run_the_default(collection, report, manager, client_of):
    rva = collection.runs.get(method="rva")
    client_of(manager).post(
        reverse("report_default", args=[report.pk]), {"choice": f"run:{rva.pk}"}
    )
    assert Run.objects.default_of(collection) == rva


def test_each_action_needs_its_role(collection, report, viewer, curator, outsider, client_of):
    pages = [reverse(name, args=[report.pk]) for name in ("report", "report_items", "report_gold")]
    pages += [reverse(name, args=[report.pk]) for name in ("report_studies", "report_item_scores")]
    pages += [reverse(name, args=[collection.pk]) for name in ("reports", "lessons")]
    pages += [report.items.first().get_absolute_url()]
    pages += [reverse("report_table", args=[report.pk, "scores", "csv"])]
    reader, stranger = client_of(viewer), client_of(outsider)
    assert {reader.get(page).status_code for page in pages} == {200}
    assert {stranger.get(page).status_code for page in pages} == {404}
    for name in ("report_repeat", "report_delete", "report_studies"):
        assert reader.post(reverse(name, args=[report.pk])).status_code == 403
    assert reader.post(reverse("reports", args=[collection.pk])).status_code == 403
    for name, pk in (("report_default", report.pk), ("lessons", collection.pk)):
        assert client_of(curator).post(reverse(name, args=[pk])).status_code == 403


def test_an_annotator_sees_no_gold_of_an_open_campaigns_documents(
    collection, documents, report, annotator, client_of
):
    hidden = documents[0]
    campaign = campaign_of(
        collection, [annotator], documents=collection.documents.filter(pk=hidden.pk)
    )
    client, item = client_of(annotator), report.items.get(document=hidden)
    assert client.get(item.get_absolute_url()).status_code == 403
    for name in ("report", "report_items", "report_item_scores"):
        page = content(client.get(reverse(name, args=[report.pk])))
        assert (hidden.label in page, documents[1].label in page) == (False, True)
    set_open(campaign, False)
    assert hidden.keyphrases[0] in content(client.get(item.get_absolute_url()))


def test_items_come_worst_first(collection, documents, viewer, client_of):
    phrases = {"d0": documents[0].keyphrases[:1], "d1": documents[1].keyphrases, "d2": ["no"]}
    report = finished_report(collection, "supplied", [upload(collection, phrases)]).report
    page = client_of(viewer).get(reverse("report_items", args=[report.pk])).context["page"]
    assert [item.document.external_id for item in page] == ["d2", "d0", "d1"]


def test_exports_keep_a_methods_name_as_text(collection, documents, viewer, client_of):
    name = "=50% <b>_&"
    choice = upload(collection, {"d0": documents[0].keyphrases}, f"{name}.jsonl")
    report, client = finished_report(collection, "supplied", [choice]).report, client_of(viewer)

    def export(table, form):
        return client.get(reverse("report_table", args=[report.pk, table, form]))

    header, row = csv.reader(io.StringIO(content(export("scores", "csv"))))
    assert (row[0], row[header.index("R@5")]) == (f"'{name}", "33.333333")
    latex = content(export("scores", "tex"))
    assert r"=50\% \textless{}b\textgreater{}\_\& & 13.3 & 33.3" in latex
    assert "Macro averages over 3 documents" in latex and r"\footnotesize" in latex
    assert name in ElementTree.fromstring(content(export("leaderboard", "svg"))).itertext()
    assert ElementTree.fromstring(content(export("gold-shares", "svg"))).tag.endswith("svg")
    assert export("scores", "svg").status_code == export("unknown", "csv").status_code == 404


def test_no_pages_queries_grow_with_its_rows(collection, report, viewer, client_of):
    client = client_of(viewer)

    def queries(report):
        urls = [reverse(name, args=[report.pk]) for name in ("report", "report_items")]
        with CaptureQueriesContext(connection) as captured:
            for url in [*urls, reverse("reports", args=[collection.pk])]:
                content(client.get(url))
        return len(captured)

    few = queries(report)
    add_analysed(collection, invented_records(8)[3:])
    assert queries(finished_report(collection).report) <= few
