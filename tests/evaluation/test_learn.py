from dataclasses import replace

import numpy as np
import pytest

from annotation.claims import next_annotation
from annotation.judgements import sheet_of
from common.errors import InputError
from evaluation.learners.ranker import learn_ranker, logistic_regression
from evaluation.learners.trials import folds_of, judge
from evaluation.learning import adopt, findings_of, is_in_use, roll_back, start_lesson
from evaluation.metrics.matching import AnswerKey, GoldPhrases
from extraction.methods import METHODS, Settings, get_method
from extraction.models import Run
from tests.evaluation.helpers import add_analysed, annotate, campaign_of, invented_records
from tests.factories import run_jobs


def shipped(text):
    return [keyphrase.phrase for keyphrase in METHODS["ranker"].extractor()(text)]


def adapt(records):
    return learn_ranker(records, list(map(GoldPhrases.supplied_with, records)), shipped, Settings())


def phrases(adapted, record):
    result = get_method("ranker").extractor(Settings(top=0), adapted.to_bytes())(record)
    return [(keyphrase.phrase, keyphrase.score) for keyphrase in result.keyphrases]


def learn(collection):
    lesson = start_lesson(collection)
    run_jobs()
    return collection.lessons.get(pk=lesson.pk)


def test_the_regression_reaches_the_known_optimum():
    # Three in four are right, and the offset already gives odds of two: the weight adds the rest.
    rows, labels = np.ones((4, 1), np.float32), np.array([1, 1, 1, 0], bool)
    found = logistic_regression(rows, np.full(4, np.log(2)), labels, np.ones(4), np.zeros(1))
    assert found == pytest.approx([np.log(3 / 2)], abs=1e-3)


def test_the_ranker_learns_an_indexers_habit_and_its_curve_rises():
    trial, adapted = adapt(invented_records(30))
    assert trial.is_better
    assert [size for size, _ in trial.curve] == [0, 3, 6, 12, 24]
    assert trial.curve[0][1] == trial.current < trial.learned == trial.curve[-1][1]
    [new] = invented_records(1, seed=9)
    assert {phrase for phrase, _ in phrases(adapted, new)[:2]} == set(new.keyphrases)


def test_a_documents_ranking_owes_nothing_to_its_own_gold():
    first, *others = invented_records(30)
    otherwise = replace(first, keyphrases=[first.title])
    models = [adapt([record, *others])[1] for record in (first, otherwise)]
    for shown in (first, replace(first, title="Edited"), replace(first, id="copy")):
        (one, scores), (other, other_scores) = (
            zip(*phrases(m, shown), strict=True) for m in models
        )
        assert (one, scores) == (other, pytest.approx(other_scores, abs=1e-3))


def test_five_documents_teach_nothing():
    trial, adapted = adapt(invented_records(5))
    assert (adapted, trial.verdict) == (
        None,
        "Learning needs at least 10 items with gold, and has 5.",
    )


def test_shuffled_gold_is_not_adopted():
    records, strangers = invented_records(30), invented_records(30, seed=1)
    pairs = zip(records, strangers, strict=True)
    assert adapt([replace(own, keyphrases=other.keyphrases) for own, other in pairs])[1] is None


def test_guessing_the_commonest_gold_everywhere_is_no_gain():
    answers = [AnswerKey.of(GoldPhrases.of(["review", f"topic{n}"])) for n in range(20)]
    trial = judge([["other"]] * 20, [[["review"]] * 20] * 5, answers)
    assert trial.learned > trial.current
    assert not trial.is_better
    assert "gold of other items" in trial.verdict


def test_copies_of_a_text_share_a_fold():
    folds = folds_of([*range(10), 3], seed=0)
    assert folds[3] == folds[10]
    assert sorted(folds[:10]) == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]


def test_a_better_model_becomes_the_default_and_can_be_rolled_back(collection):
    documents = add_analysed(collection, invented_records(25))
    before, lesson = Run.objects.default_of(collection), learn(collection)
    assert Run.objects.default_of(collection) == lesson.run != before
    assert lesson.run.results.count() == len(lesson.run.learned_from) == len(documents)
    again = learn(collection)
    assert (again.run, is_in_use(lesson)) == (None, True)
    with pytest.raises(InputError):
        adopt(again)
    roll_back(lesson)
    assert Run.objects.default_of(collection) == before
    adopt(lesson)
    assert Run.objects.default_of(collection) == lesson.run


def test_too_little_gold_leaves_the_default_alone(collection):
    add_analysed(collection, invented_records(5))
    before, lesson = Run.objects.default_of(collection), learn(collection)
    assert Run.objects.default_of(collection) == before
    assert [finding.curve for finding in findings_of(lesson)] == [None]


def test_a_campaigns_suggestions_improve_as_its_work_accumulates(collection, annotator):
    add_analysed(collection, invented_records(26))
    campaign, default = campaign_of(collection, [annotator]), Run.objects.default_of(collection)
    annotate(campaign, annotator, 9)
    assert not campaign.lessons.exists()
    annotate(campaign, annotator, 15)
    run_jobs()
    annotate(campaign, annotator, 1)
    campaign.refresh_from_db()
    assert campaign.suggesting_run == campaign.lessons.get().run != None  # noqa: E711
    assert Run.objects.default_of(collection) == default
    annotation = next_annotation(campaign, annotator)
    assert {row.phrase for row in sheet_of(annotation).rows()} >= set(
        annotation.item.document.keyphrases
    )
    roll_back(campaign.lessons.get())
    campaign.refresh_from_db()
    assert campaign.suggesting_run is None
