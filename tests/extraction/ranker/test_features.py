import numpy as np
import pytest

from corpus.readers.record import Record
from extraction.ranker.features.layout import log_rank
from extraction.ranker.scores import score
from extraction.ranker.shipped import FEATURES
from extraction.text.document import ParsedDocument


def feature(name, record):
    document = ParsedDocument(record, "en")
    column = score(document).features[:, FEATURES.index(name)]
    return dict(zip(document.candidates.keys, column.tolist(), strict=True))


def test_a_word_s_relatives_count_for_it():
    record = Record(title="How to cluster", abstract="The clustering of birds needs a map.")
    assert feature("words_in_title", record)["clustering"] == 0
    families = feature("family_in_title", record)
    assert (families["clustering"], families["bird"]) == (1, 0)


def test_a_phrase_counts_each_of_its_sentences_once():
    counts = feature("sentence_count", Record(body="Otters chase otters. Kelp hides otters."))
    assert np.exp(counts["otter"]) == pytest.approx(2)


def test_equal_values_share_a_rank():
    assert np.exp(log_rank(np.array([5.0, 9, 5, 1]))) == pytest.approx([2.5, 1, 2.5, 4])
    assert np.exp(log_rank(np.ones(3))) == pytest.approx([2, 2, 2])
