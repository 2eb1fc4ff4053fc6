import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.text.keys import phrase_key
from extraction.text.matching import Matcher, find_spans, sentence_around


def found(text, phrase):
    return [text[start:end] for start, end in find_spans(text, [phrase])[phrase]]


def test_every_form_of_a_phrase_is_found_at_its_own_offsets():
    text = "🐟 Fish farms, a ﬁsh-farm and <fish\nfarms>; selfish farm, fish farmer."
    assert found(text, "fish farm") == ["Fish farms", "ﬁsh-farm", "fish\nfarms"]


def test_a_match_crosses_only_punctuation_that_the_phrase_has():
    assert found("We fish. Farms fish, farms do.", "fish farms") == []
    assert found("On client/server lines", "client/server") == ["client/server"]
    assert found("At St. John's Hospital", "St. John's hospital") == ["St. John's Hospital"]


def test_symbols_keep_terms_apart():
    assert found("C, C++ and C#", "C") == ["C"]
    assert found("C, C++ and C#", "c++") == ["C++"]


def test_occurrences_do_not_overlap():
    assert Matcher("ha ha ha ha ha").spans("ha ha") == [(0, 5), (6, 11)]


@pytest.mark.parametrize(("text", "phrase"), [("", "x"), ("x", ""), ("a, b", ",")])
def test_nothing_matches_nothing(text, phrase):
    assert found(text, phrase) == []


def test_a_selection_snaps_to_whole_words():
    text = "Use (ground-\nwater models), please."
    matcher = Matcher(text)
    assert matcher.spelling(3, 27) == "groundwater models"
    assert matcher.spelling(25, 27) == ""


def test_the_sentence_around_a_span():
    text = "First one. Dr. Ash saw the\nkiln, e.g. at dawn. Last one."
    start = text.index("kiln")
    assert text[slice(*sentence_around(text, start, start + 4))] == text[11:-10]


def test_an_endless_sentence_is_cut_between_words():
    text = "clay " * 500 + "kiln " + "clay " * 500
    words = text[slice(*sentence_around(text, 2500, 2504, reach=22))].split()
    assert words == ["clay"] * 4 + ["kiln"] + ["clay"] * 4


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["Fox", "foxes", "den", " ", " ", "-", ". ", "\n\n", "🦊", "’s "])))
def test_whatever_is_found_has_the_key_of_the_phrase(parts):
    assert {phrase_key(match) for match in found("".join(parts), "fox den")} <= {"fox den"}
