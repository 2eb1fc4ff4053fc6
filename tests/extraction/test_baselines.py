import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from corpus.readers.record import Record
from extraction.graph import Graph
from extraction.methods import METHODS, Settings, topicrank, warank
from extraction.methods.kea import cut_points
from extraction.text.keys import phrase_key

SCOPED = ["tfidf", "singlerank", "positionrank", "topicrank", "warank", "kea"]
PIECES = ["Tidal", "turbine", "ﬁlters", "of", "the", "3D", "C++", "x", ".", ",", "-", "\n"]
PAPER = Record(
    title="Tidal turbines",
    abstract="The blades of tidal turbines are harmed by erosion in salt water.",
    body="A ceramic coating is on the blades. The ceramic coating on tidal turbines is cheap.",
)


def found(name, record, others=(), gold=(["erosion"],), **options):
    """The scores for a record, by a method fitted on the others, or else on the paper."""
    method, chosen = METHODS[name], Settings(**{"top": 0, "language": "en"} | options)
    model = method.fit(others or [PAPER], chosen, gold) if method.needs_fit(chosen) else None
    return {k.key: k.score for k in next(method.extract([record], chosen, model))}


@pytest.mark.parametrize("name", SCOPED)
def test_only_the_full_scope_reads_the_body(name):
    assert "tidal turbine" in found(name, PAPER)
    assert "ceramic coating" not in found(name, PAPER)
    assert "ceramic coating" in found(name, PAPER, scope="full")


@pytest.mark.parametrize("name", ["rva", *SCOPED])
def test_stop_phrases_are_left_out_and_the_list_is_cut_at_top(name):
    keys = found(name, PAPER, stop_phrases=("Tidal Turbine",), top=2)
    assert len(keys) == 2
    assert "tidal turbine" not in keys


@pytest.mark.parametrize("name", ["rva", *SCOPED])
@pytest.mark.parametrize("text", ["", "the of and it is", "1 2 3", "?!"])
def test_a_text_without_content_words_has_no_phrases(name, text):
    assert found(name, Record(body=text)) == {}


@pytest.mark.parametrize("name", ["rva", *SCOPED])
@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.lists(st.sampled_from(PIECES)))
def test_phrases_come_best_first_once_each_and_where_their_spans_say(name, words):
    record, method = Record(body=" ".join(words)), METHODS[name]
    chosen = Settings(top=0, language="en")
    model = method.fit([PAPER], chosen, [["erosion"]]) if method.needs_fit(chosen) else None
    phrases = next(method.extract([record], chosen, model)).keyphrases
    scores = [phrase.score for phrase in phrases]
    assert scores == sorted(filter(math.isfinite, scores), reverse=True)
    assert len({phrase.key for phrase in phrases}) == len(phrases)
    for phrase in phrases:
        assert {phrase_key(record.text[slice(*span)]) for span in phrase.spans} == {phrase.key}


def test_tfidf_multiplies_a_count_by_the_rarity_in_the_collection():
    texts = ["The turbine, the turbines and the ocean.", "The ocean.", "The ocean and the ship."]
    records = [Record(abstract=text) for text in texts]
    expected = {"turbine": 2 * math.log2(4 / 1), "ocean": math.log2(4 / 3)}
    assert found("tfidf", records[0], records) == pytest.approx(expected)


def test_singlerank_sums_word_scores_and_positionrank_prefers_early_words():
    record = Record(abstract="The ocean, the ship and the steel turbine.")
    even = {"ocean": 0.25, "ship": 0.25, "steel turbine": 0.5}
    assert found("singlerank", record) == pytest.approx(even)
    early = found("positionrank", record)
    assert early["ocean"] > early["ship"] > early["steel turbine"] / 2


def test_topicrank_gives_the_first_phrase_of_each_topic():
    record = Record(abstract="The tidal turbine, the ocean, the turbine and the wind turbine.")
    assert set(found("topicrank", record)) == {"tidal turbine", "ocean"}


def test_topics_are_linked_by_the_reciprocal_distances_of_their_mentions():
    graph = topicrank.topic_graph(np.array([0, 1, 0, 2]), np.array([0, 2, 6, 10]))
    assert graph.weights == pytest.approx([1 / 2 + 1 / 4, 1 / 10 + 1 / 4, 1 / 8])


def test_topicrank_keeps_the_most_frequent_phrases_of_a_very_long_text(monkeypatch):
    monkeypatch.setattr(topicrank, "MOST_CANDIDATES", 2)
    record = Record(abstract="The ship, the ocean, the turbine, the ocean and the turbine.")
    assert set(found("topicrank", record)) == {"ocean", "turbine"}


def test_attraction_is_gravity_times_dice_and_a_missing_vector_is_at_the_mean_distance():
    graph = Graph(3, np.array([0, 1]), np.array([1, 2]), np.array([2.0, 1.0]))
    weights = warank.attraction(graph, np.array([2, 3, 1]), np.array([[1, 1], [4, 5], [0, 0]]))
    assert weights == pytest.approx([2 * 3 / 25 * 4 / 5, 3 * 1 / 25 * 2 / 4])


@pytest.mark.parametrize(("answer", "expected"), [("Ocean", "river"), ("turbines", "engine")])
def test_kea_learns_whether_keyphrases_come_early_or_late(answer, expected):
    seen = [Record(abstract="The ocean, the ship and the turbine.")] * 30
    unseen = Record(abstract="The river, the boat and the engine.")
    (key, probability), *_ = found("kea", unseen, seen, [[answer]] * 30).items()
    assert key == expected
    assert probability > 0.9


def test_kea_drops_a_part_of_a_phrase_that_ranks_as_high():
    assert set(found("kea", Record(abstract="The steel turbine."))) == {"steel turbine"}


@pytest.mark.parametrize("gold", [None, [[]], [["not in the text"]]])
def test_kea_refuses_a_collection_without_usable_gold(gold):
    with pytest.raises(InputError, match="gold keyphrases"):
        found("kea", PAPER, gold=gold)


def test_a_number_is_cut_where_the_class_changes_and_not_in_noise():
    values = np.arange(300.0)
    assert cut_points(values, (values >= 100) & (values < 200)).tolist() == [99.5, 199.5]
    assert cut_points(values, np.random.default_rng(0).random(300) < 0.5).size == 0
