import json

import pytest

from annotation.gold import freeze
from corpus.readers.record import Author
from corpus.readers.source import Source
from evaluation.learners.groups import ALPHAS, Placed, learn_alpha
from evaluation.learning import is_in_use, roll_back, start_lesson
from evaluation.metrics.matching import GoldPhrases
from evaluation.reports.contestants import make_contestant_default, standing_of
from evaluation.reports.results import caveats_of, visible_items
from evaluation.reports.uploads import save_predictions
from evaluation.studies.job import start_study
from groups.changes import create_group, remove_members
from groups.learning import active_tuning
from groups.peers.member import Member
from tests.evaluation.helpers import (
    TAGS,
    add_analysed,
    annotate,
    campaign_of,
    finished_report,
    invented_records,
)
from tests.factories import run_jobs


def group_of(collection, count, gold_of=lambda record: [record.title]):
    records = invented_records(count)
    for record in records:
        record.keyphrases = [*gold_of(record), "not in the text", "simple"]
    documents = add_analysed(collection, records)
    group = create_group(collection, "Sensors", "document", [each.pk for each in documents])
    run_jobs()
    return group


def test_supplied_keyphrases_give_gold_that_is_in_the_text_and_rare_among_peers(collection):
    group_of(collection, 12)
    reading = finished_report(collection, "groups:document")
    assert reading.report.names == ["Contrast", "c-TF-IDF", "Weighted log-odds", "Random"]
    assert {len(item.gold["phrases"]) for item in reading.report.items.all()} == {1}
    assert reading.means(1)["r@5"] == 1 > reading.means(3)["r@5"]


def test_people_are_scored_on_their_papers_and_hidden_with_them(collection, annotator):
    records = invented_records(12)
    for number, record in enumerate(records):
        record.authors = [Author(f"Ada {TAGS[number // 2].title()}")]
        record.keyphrases = [record.title]
    first, *_ = add_analysed(collection, records)
    create_group(collection, "Staff", "person", collection.people.values_list("pk", flat=True))
    reading = finished_report(collection, "groups:person", ["method:ctfidf"])
    assert reading.means(0)["r@all"] == 1
    campaign_of(collection, [annotator], documents=collection.documents.filter(pk=first.pk))
    hidden = set(reading.report.items.all()) - set(visible_items(reading.report, annotator))
    assert [item.label for item in hidden] == ["Ada Budget · Staff"]


def test_the_gold_lies_at_the_top_of_a_good_ranking(collection):
    group_of(collection, 12)
    reading = finished_report(collection, "groups:document")
    start_study(reading.report, "positions")
    run_jobs()
    levels = {name: scores for name, *scores in reading.tables()["levels"].rows}
    assert levels["c-TF-IDF"] == pytest.approx([100 / 3, 0, 0])
    assert 0 < levels["Random pick"][0] < levels["c-TF-IDF"][0]


def test_frozen_group_gold_scores_an_upload_whatever_becomes_of_the_group(collection, manager):
    group = group_of(collection, 4)
    campaign = campaign_of(collection, [manager], groups=[group])
    annotate(campaign, manager, 4, lambda document: document.keyphrases[:1])
    freeze(campaign, "Peers", manager)
    first = collection.documents.first()
    row = {"group": "Sensors", "member": first.external_id, "keyphrases": first.keyphrases[:1]}
    file = save_predictions(collection, Source("tool.jsonl", json.dumps(row).encode()), "document")
    remove_members(group, [first.pk])
    reading = finished_report(collection, "", ["method:ctfidf", file.choice])
    assert reading.means(1)["f1@all"] == 1 / 4
    assert "has changed" not in " ".join(c.text for c in caveats_of(reading))
    make_contestant_default(reading.report, "method:ctfidf")
    assert (standing_of(reading.report, 0), standing_of(reading.report, 1)) == ("default", "")


def test_contrast_is_tuned_to_group_gold_and_can_be_rolled_back(collection, monkeypatch):
    monkeypatch.setattr("groups.hierarchies.FEWEST_DOCUMENTS", 100)
    group_of(collection, 50, lambda record: record.keyphrases)
    lesson = start_lesson(collection, "groups:document")
    run_jobs()
    lesson.refresh_from_db()
    assert is_in_use(lesson)
    assert active_tuning(collection).model_version
    assert finished_report(collection, "groups:document", ["method:contrast"]).scored == 0
    again = start_lesson(collection, "groups:document")
    run_jobs()
    again.refresh_from_db()
    assert "The default had learned from 50 of these" in again.trials[0][1]["verdict"]
    roll_back(lesson)
    assert not active_tuning(collection).model_version


def test_alpha_moves_to_the_value_that_finds_the_gold():
    class Specific(Placed):
        def guesses(self, background, settings):
            return self.gold.phrases[0] if settings.alpha == ALPHAS[-2] else ["general"]

    items = [Specific(Member(n, {}), None, GoldPhrases.of([f"topic{n}"])) for n in range(20)]
    assert learn_alpha(items, None, current=-1)[1] == ALPHAS[-2]
    assert learn_alpha(items, None, current=ALPHAS[-2])[1] is None
