import gzip

import pytest

from annotation.gold import freeze
from common.errors import InputError
from corpus.documents import add_records, edit_document
from corpus.readers.files import read_files
from corpus.readers.source import Source
from evaluation.models import ItemStatus
from evaluation.reports.job import repeat_report, start_report
from evaluation.reports.results import ReportResults, caveats_of
from evaluation.reports.uploads import save_predictions
from evaluation.studies.job import start_study
from extraction.methods import Settings
from extraction.runs import start_run
from tests.evaluation.helpers import (
    add_analysed,
    annotate,
    campaign_of,
    finished_report,
    invented_records,
    perfect,
    upload,
)
from tests.factories import make_document, run_jobs
from tests.shared_data import DATA, needs_data


@pytest.fixture
def documents(collection):
    return add_analysed(collection, invented_records(4))


def said(reading):
    return " ".join(caveat.text for caveat in caveats_of(reading))


def test_a_report_waits_for_the_runs_and_scores_them_by_default(collection):
    make_document(collection, keyphrases=["tidal turbines", "whales"])
    start_run(collection, "positionrank", Settings())
    reading = finished_report(collection)
    assert sorted(reading.report.names) == ["PositionRank", "RVA", "Ranker"]
    assert reading.means(reading.report.names.index("Ranker"))["f1@5"] == pytest.approx(2 / 7)
    assert reading.summary["failed"] == [0, 0, 0]
    assert "1 document. Gold: Supplied keyphrases; all gold" in reading.protocol


def test_without_gold_there_is_nothing_to_evaluate(collection):
    make_document(collection)
    with pytest.raises(InputError, match="nothing to evaluate"):
        start_report(collection)


def test_a_document_that_a_method_lacks_counts_as_zero_and_is_listed(collection, documents):
    reading = finished_report(collection, "supplied", [perfect(collection, documents[:3])])
    assert reading.means(0)["f1@all"] == 3 / 4
    assert "scores zero (tool: 1)" in said(reading)
    assert reading.report.items.get(has_failure=True).document == documents[3]


def test_present_gold_leaves_out_absent_phrases_and_documents_without_any(collection):
    make_document(collection, id="a", keyphrases=["rotor bearing", "whales"])
    make_document(collection, "Seals", id="b", keyphrases=["dolphins"])
    tool = upload(collection, {"a": ["rotor bearings"], "b": ["seals"]})
    assert finished_report(collection, "supplied", [tool]).means(0)["r@5"] == 1 / 4
    reading = finished_report(collection, "supplied", [tool], present_only=True)
    assert (reading.scored, reading.means(0)["r@5"]) == (1, 1)
    assert "no gold phrase in the text: 1 document" in said(reading)


def test_what_a_model_learned_from_is_left_out_until_it_is_asked_for(collection, documents):
    gold = {each.pk: each.keyphrases for each in documents[:3]}
    kea = start_run(collection, "kea", Settings(), gold=gold)
    assert "KEA" not in finished_report(collection).report.names
    reading = finished_report(collection, "supplied", [f"run:{kea.pk}"])
    assert (reading.scored, reading.count(ItemStatus.LEARNED)) == (1, 3)
    assert "3 documents that a model learned from (KEA: 3)" in said(reading)
    again = repeat_report(reading.report, include_learned=True)
    run_jobs()
    again.refresh_from_db()
    assert "They include 3 that a model learned from" in ReportResults(again).protocol


@needs_data
def test_the_shipped_ranker_knows_its_training_documents_under_any_id(collection):
    records = {r.split: r for r in read_files([DATA / "keyphrases" / "inspec.jsonl.gz"])}
    records["train"].id, records["train"].split = "renamed", ""
    add_records(collection, [records["train"], records["dev"]])
    statuses = finished_report(collection).report.items.values_list("status", flat=True)
    assert list(statuses) == [ItemStatus.LEARNED, ItemStatus.SCORED]


def test_a_report_on_frozen_gold_says_what_is_unfinished_changed_or_unsuggested(
    collection, documents, annotator, manager
):
    campaign = campaign_of(collection, [annotator])
    annotate(campaign, annotator, 3)
    edit_document(campaign.items.complete().first().document_id, {"title": "Another title"})
    freeze(campaign, "First", manager)
    reading = finished_report(collection, "", [perfect(collection, documents)])
    assert (reading.report.gold_label, reading.scored) == ("First", 3)
    assert reading.means(0)["f1@all"] == 1
    assert "unfinished: 1 document" in said(reading)
    assert "The text of 1 document has changed" in said(reading)
    assert "Not among the suggestions that annotators saw: tool" in said(reading)


def test_annotators_and_unaided_items_get_their_own_tables(
    collection, documents, annotator, manager
):
    campaign = campaign_of(collection, [annotator, manager], unaided_percent=50)
    annotate(campaign, annotator, 4)
    annotate(campaign, manager, 4, lambda document: document.keyphrases[:1])
    choices = f"campaign:{campaign.pk}", [perfect(collection, documents)]
    tables = finished_report(collection, *choices).tables()
    assert tables["annotators"].rows[0] == pytest.approx(["Annotators", 4, 75, 75, 200 / 3])
    assert tables["suggestions"].rows == [["tool", *[pytest.approx(200 / 11)] * 2]]


def test_a_stored_report_outlives_its_documents(collection, documents):
    reading = finished_report(collection, "supplied", [perfect(collection, documents)])
    documents[0].delete()
    assert reading.report.items.scored().count() == reading.scored == 4


def test_predictions_for_other_documents_are_refused_or_counted(collection, documents):
    with pytest.raises(InputError, match="names nothing in this collection"):
        upload(collection, {"stranger": ["x"]})
    upload(collection, {"stranger": ["x"], "d0": ["y"]})
    assert collection.prediction_uploads.get().unmatched == 1


def test_a_damaged_file_of_predictions_is_refused_by_name(collection):
    cut_short = gzip.compress(b'{"id": "d0", "keyphrases": ["tide"]}\n' * 500)[:-20]
    with pytest.raises(InputError, match=r"^tool\.jsonl\.gz"):
        save_predictions(collection, Source("tool.jsonl.gz", cut_short))


def test_the_semantic_study_puts_the_gold_itself_at_one(collection, documents):
    reading = finished_report(collection, "supplied", [perfect(collection, documents)])
    start_study(reading.report, "semantic")
    run_jobs()
    means = {row[0]: row[-1] for row in reading.tables()["semantic"].rows}
    assert means["tool"] == pytest.approx(1)
    assert max(means["The summary"], means["What RVA leaves out"]) < means["tool"]


def test_keas_curve_has_a_point_for_each_size_that_the_gold_allows(collection, documents):
    reading = finished_report(collection, "supplied", [perfect(collection, documents)])
    start_study(reading.report, "kea")
    run_jobs()
    sizes, kea, tool = zip(*reading.tables()["kea"].rows, strict=True)
    assert (sizes, tool) == ((1, 2), pytest.approx((100 / 3, 100 / 3)))
    assert 0 < kea[1] <= tool[1]
