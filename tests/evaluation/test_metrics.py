from itertools import combinations
from math import log2
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.readers.record import Record
from evaluation.metrics.matching import AnswerKey, GoldPhrases, Mark, mark
from evaluation.metrics.positions import expected_random_f1, f1_of_part
from evaluation.metrics.presence import Figures, StemmedText
from evaluation.metrics.semantic import similarities
from evaluation.metrics.table import (
    METRICS,
    against_each_other,
    against_each_person,
    f1_at,
    measure,
)
from extraction.text.languages import english_tags
from extraction.text.stemmers import porter_stems
from extraction.vectors.word_vectors import WordVectors

GOLD = ["tidal turbine", "rotor bearings", "salt water", "island grid"]
# Right at ranks 1, 3 and 7.
GUESSES = ["Tidal Turbines", "divers", "salt-water", "rotor", "grid", "month", "rotor bearing"]
GUESSES += ["island ferry"]
WORDS = st.sampled_from(
    ["tide", "tides", "rotor", "grid", "of", "happy", "hoping", "C++", "é", "'s"]
)
PHRASES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


def answer(phrases, matching="stems"):
    return AnswerKey.of(GoldPhrases.of(phrases), matching)


def scores(guesses, gold):
    return dict(zip(METRICS, measure(guesses, gold), strict=True))


WORKED = {
    "p@5": 2 / 5,
    "r@5": 2 / 4,
    "f1@5": 4 / 9,
    "p@10": 3 / 10,
    "r@10": 3 / 4,
    "f1@10": 6 / 14,
    "p@15": 3 / 15,
    "r@15": 3 / 4,
    "f1@15": 6 / 19,
    "p@gold": 2 / 4,
    "r@gold": 2 / 4,
    "f1@gold": 2 / 4,
    "p@all": 3 / 8,
    "r@all": 3 / 4,
    "f1@all": 6 / 12,
    "map": (1 / 1 + 2 / 3 + 3 / 7) / 4,
    "ndcg": (1 + 1 / 2 + 1 / 3) / (1 + 1 / log2(3) + 1 / 2 + 1 / log2(5)),
    # Ten words are guessed. "salt-water" is one, so six are among the gold's eight.
    "word_p": 6 / 10,
    "word_r": 6 / 8,
    "word_f1": 12 / 18,
}


@pytest.mark.parametrize("metric", METRICS)
def test_each_metric_gives_the_worked_value(metric):
    assert scores(GUESSES, answer(GOLD))[metric] == pytest.approx(WORKED[metric])


def test_a_gold_phrase_is_credited_once_and_its_repeat_takes_a_place():
    found = scores(["sea wall", "sea walls", "pumps"], answer(["sea wall", "dunes"]))
    assert (found["r@all"], found["p@all"]) == (1 / 2, 1 / 3)


def test_any_variant_earns_the_one_credit():
    gold = AnswerKey.of(GoldPhrases([["support vector machine", "SVM"], ["kernel"]]))
    assert gold.credits(["SVMs", "support vector machines", "kernels"]) == [0, None, 1]


def test_gold_phrases_with_the_same_stems_are_one():
    assert len(answer(["network", "Networks", "networking", "?"])) == 1


def test_official_stems_are_not_stemmed_again_and_take_a_hyphen_either_way():
    gold = GoldPhrases(
        [["database"]], stems=[["databas"], ["real-tim system", "system of real-tim"]]
    )
    assert AnswerKey.of(gold).credits(["databases", "real-tim systems"]) == [0, 1]
    hyphenated = AnswerKey.of(GoldPhrases([], stems=[["agent-based model"]]))
    assert hyphenated.credits(["agent based models"]) == [0]


def test_the_phrase_key_keeps_apart_what_stems_confuse():
    assert answer(["universe", "C#"]).credits(["university", "C++"]) == [0, 1]
    assert answer(["universe", "C#"], "key").credits(["university", "C++"]) == [None, None]


def test_a_partial_match_needs_a_content_word_and_credits_the_nearest_phrase_once():
    gold = answer(["speed of light", "wind speed record"], "partial")
    assert gold.credits(["cost of living", "wind speed", "speed", "light"]) == [None, 1, 0, None]


@given(st.lists(PHRASES, max_size=20), st.lists(PHRASES, min_size=1, max_size=8), st.booleans())
def test_scores_lie_between_zero_and_one_and_the_gold_itself_is_perfect(guesses, phrases, partial):
    if gold := answer(phrases, "partial" if partial else "stems"):
        assert all(0 <= score <= 1 + 1e-9 for score in measure(guesses, gold))
        perfect = scores([target.phrase for target in gold.targets], gold)
        assert [perfect[name] for name in ("f1@gold", "map", "ndcg")] == pytest.approx([1, 1, 1])


@given(st.lists(st.tuples(WORDS, st.sampled_from([" ", "\n", ", ", "-"])), max_size=90), PHRASES)
def test_presence_is_what_stemming_the_whole_text_would_say(parts, phrase):
    text, stems = "".join(word + gap for word, gap in parts), porter_stems(phrase)
    if stems:
        assert StemmedText(text).holds(stems) == (f" {stems} " in f" {porter_stems(text)} ")


def test_every_word_is_found_by_its_stem():
    words = [word for word in sorted(english_tags())[::7] if porter_stems(word)]
    assert [word for word in words if not StemmedText(word).holds(porter_stems(word))] == []


def test_presence_sees_through_line_ends_and_ligatures():
    assert StemmedText("An eﬃcient re-\ncharging\nstation").holds(
        porter_stems("efficient recharging station")
    )
    assert not StemmedText("The overgrid gridlock").holds("grid")


def test_corpus_figures_describe_each_gold_phrase():
    record = Record(title="Tidal turbines", body="The cost of energy falls.")
    figures = Figures.of([record], answer(["tidal turbine", "cost of energy", "subsidy"]))
    assert figures == Figures(
        [True, False, False], [True, True, False], [False, True, False], [2, 3, 1]
    )


def test_guesses_are_marked_as_hits_near_misses_and_wrong():
    marked = mark(["rotor", "salt water", "divers"], answer(["rotor bearings", "salt water"]))
    assert marked.marks == [
        Mark("rotor", "near", "rotor bearings"),
        Mark("salt water", "hit", "salt water"),
        Mark("divers", "wrong"),
    ]
    assert marked.missed == ["rotor bearings"]


def test_annotators_are_scored_against_each_colleague():
    chosen = {"ann": ["tide", "rotor"], "bo": ["tides"], "cy": ["grid", "rotor", "tide", "salt"]}
    people = {name: answer(phrases) for name, phrases in chosen.items()}
    assert against_each_other(people)["ann"] == pytest.approx([3 / 4, 3 / 4, 2 / 3])
    assert against_each_other({"ann": people["ann"]}) == {}
    # They chose two phrases on average, so two guesses count.
    assert against_each_person(["grid", "ferry", "tide"], people) == pytest.approx(
        [1 / 6, 1 / 12, 1 / 9]
    )


def test_top_middle_bottom_and_windows_take_their_part_of_the_ranking():
    ranked, gold = list("abcdef"), answer(["c", "d", "f"])
    levels = [f1_of_part(ranked, gold, 2, level) for level in ("top", "middle", "bottom")]
    assert levels == [0, 4 / 5, 2 / 5]
    assert [f1_of_part(ranked, gold, 2, "window", n) for n in range(4)] == [*levels, 0]


@pytest.mark.parametrize("size", [1, 3, 6])
def test_the_expected_f1_of_a_random_pick_is_the_mean_over_all_picks(size):
    candidates, gold = (
        ["tide", "tides", "rotor", "ferry", "grid", "salt"],
        answer(["tide", "grid", "x"]),
    )
    mean = fmean(f1_at(size, pick, gold) for pick in combinations(candidates, size))
    assert expected_random_f1(candidates, gold, size) == pytest.approx(mean)


def test_semantic_similarity_is_the_cosine_of_mean_vectors():
    vectors = WordVectors(["tide", "rotor"], np.eye(2))
    lists = [["tide"], ["rotor", "tide"], ["unknown"]]
    assert similarities(vectors, ["tide", "rotor"], lists) == pytest.approx([0.5**0.5, 1, 0])
    assert similarities(vectors, ["unknown"], lists) is None
