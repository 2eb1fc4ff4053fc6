from dataclasses import replace

import numpy as np
import pytest

from corpus.readers.record import Record
from extraction.ranker.features import describe
from extraction.ranker.features.layout import Layout
from extraction.ranker.labels import gold_flags
from extraction.ranker.scores import score, shipped_model
from extraction.ranker.shipped import FEATURES, FOLDER, was_trained_on
from extraction.text.document import ParsedDocument
from extraction.text.languages import DATA as TEXT_DATA
from tests.shared_data import DATA, needs_data
from training.corpora import read_corpus


@pytest.fixture(scope="module")
def inspec():
    return read_corpus(DATA / "keyphrases", "inspec", ["train", "dev", "test"])


def test_the_model_was_trained_on_the_features_that_the_code_computes():
    layout = Layout(ParsedDocument(Record(body="Kelp forests")))
    assert tuple(describe(layout, shipped_model().statistics)) == FEATURES


def test_all_model_files_take_less_than_15_mb():
    assert sum(file.stat().st_size for file in [*FOLDER.rglob("*"), *TEXT_DATA.rglob("*")]) < 15e6


@needs_data
def test_it_knows_its_training_documents_however_they_are_spaced(inspec):
    learned = next(record for record in inspec if record.split == "train")
    assert was_trained_on(Record(body=learned.text.upper().replace(" ", "\n ")))
    assert was_trained_on(replace(learned, title=""))
    assert sum(was_trained_on(record) for record in inspec if record.split != "train") <= 5


@needs_data
def test_scores_are_calibrated_on_unseen_abstracts(inspec):
    pairs = [(ParsedDocument(record), record) for record in inspec if record.split == "dev"][:100]
    scores = np.concatenate([score(document).scores for document, _ in pairs])
    is_gold = np.concatenate([gold_flags(*pair) for pair in pairs])
    for band in (scores < 0.1, (scores >= 0.1) & (scores < 0.4), scores >= 0.4):
        assert is_gold[band].mean() == pytest.approx(scores[band].mean(), abs=0.1)
