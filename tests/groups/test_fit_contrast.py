from itertools import islice

import lightgbm
import numpy as np
import pytest

from common.errors import InputError
from corpus.readers.files import read_files
from groups.methods.base import Background
from groups.methods.contrast_learning import BOOSTING, Case, examples_of, fit_contrast
from groups.methods.contrast_model import ContrastModel, Forest, shipped_model, was_fitted_on
from groups.peers.counts import Peers
from groups.peers.roster import read_group_table
from groups.phrases.ranking import rank_group
from tests.groups.catalogue import FIELDS, background, courses, courses_in
from tests.shared_data import DATA, needs_data

LAST_TOPICS = {topics[0]: topics[2] for each in FIELDS.values() for topics in each}


def test_the_forest_predicts_as_lightgbm_does():
    rows = np.random.default_rng(0).normal(size=(700, 5)).astype(np.float32)
    booster = lightgbm.train(BOOSTING, lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1] > 0.3), 30)
    forest = Forest.of_lightgbm(booster.dump_model())
    assert forest.log_odds(rows) == pytest.approx(booster.predict(rows, raw_score=True), abs=1e-5)


def test_adapting_moves_the_gold_up_and_is_repeatable():
    members = list(courses().values())
    cases = [Case(m, background().statistics, [LAST_TOPICS[m.id]]) for m in members] * 20
    model = ContrastModel.from_bytes(fit_contrast(cases, shipped_model()).to_bytes())

    def gold_first(contrast):
        rankings = rank_group(members, Background(background().statistics, contrast=contrast))
        return sum(each.keyphrases[0].phrase == LAST_TOPICS[each.member] for each in rankings)

    assert gold_first(None) <= 2
    assert gold_first(model) >= 12
    assert fit_contrast(cases, shipped_model()).version == model.version


def test_a_phrase_that_the_peers_share_is_no_negative_example():
    case = Case(courses()["pricing"], background().statistics, ["Discount"])
    among_peers = case._replace(peers=Peers.of(courses_in("marketing")))
    alone, among = (examples_of(each, shipped_model().features)[1] for each in (case, among_peers))
    assert (alone.sum(), among.sum()) == (1, 1)
    assert len(among) == len(alone) - 1


def test_gold_that_no_text_has_is_refused():
    with pytest.raises(InputError, match="none of the gold"):
        fit_contrast([Case(courses()["pricing"], background().statistics, ["zebra"])])


@needs_data
def test_the_shipped_model_knows_the_courses_that_it_learned_from():
    dev = {row.member for row in read_group_table(DATA / "groups" / "coursera_groups_dev.csv")}
    records = list(islice(read_files([DATA / "groups" / "coursera.jsonl.gz"]), 300))
    recognised = {record.id for record in records if was_fitted_on(record)}
    assert recognised >= dev & {record.id for record in records}
    assert len(recognised - dev) < len(records) / 20
