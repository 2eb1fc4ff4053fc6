"""Kinds of text that keyphrase extractors often get wrong. The samples are model-written."""

import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from corpus.readers.limits import DOCUMENT_CHARACTERS
from extraction import extract, extract_all
from extraction.text.keys import phrase_key


def phrases(text, top=0, **options):
    return [keyphrase.phrase.lower() for keyphrase in extract(text, top=top, **options)]


def mentions(text, phrase):
    (match,) = (k for k in extract(text, top=0) if k.key == phrase_key(phrase))
    return [text[start:end] for start, end in match.spans]


def test_terms_with_symbols_stay_whole_and_apart():
    found = phrases("The parser is in C++. The tools are in F# and run on .NET, where F# is fast.")
    assert {"c++", "f#", ".net"} <= set(found)
    assert not {"c", "f", "net"} & set(found)


def test_terms_with_digits_stay_whole():
    found = phrases("Nurses measure IL-6 daily. High IL-6 follows H5N1, and 4K video shows it.")
    assert all(any(term in phrase for phrase in found) for term in ("il-6", "h5n1", "4k"))
    assert not {"6", "il", "il6"} & set(found)


def test_numbers_are_not_phrases():
    found = phrases("Order 7731-0042 holds a brake cable. The brake cable of 7731-0042 costs 9.95.")
    assert "brake cable" in found
    assert all(re.search("[a-z]", phrase) for phrase in found)


def test_a_phrase_crosses_no_full_stop_and_skips_no_word():
    text = "Frost ruined the orchard. Growers drove tractors to the market. Buyers left."
    assert phrases(text)
    assert all("." not in phrase and phrase in text.lower() for phrase in phrases(text))


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("", "no text"),
        (" \n\t\n", "no text"),
        ("And so it is, but not for them.", "No phrases"),
        ("12 + 30 = 42 ?!", "No phrases"),
        ("风力发电机把风变成电。风力发电机越来越大。", "not supported"),
    ],
)
def test_an_empty_list_is_explained(text, notice):
    result = extract(text)
    assert result.keyphrases == []
    assert notice in result.notice


@pytest.mark.parametrize(
    ("text", "phrase"),
    [("Fermentation.", "fermentation"), ("Where is the bread knife?", "bread knife")],
)
def test_a_few_words_give_their_phrase(text, phrase):
    assert phrases(text) == [phrase]


def test_a_million_characters_are_read_to_the_end():
    text = "Snow ploughs clear the pass, and salt spreaders follow the snow ploughs. " * 14_000
    best = next(k for k in extract(text, top=10) if k.phrase == "snow ploughs")
    assert len(best.spans) == 28_000


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit is 5,000,000"):
        extract("x" * (DOCUMENT_CHARACTERS + 1))


@pytest.mark.parametrize(
    "forms",
    [
        ("solar panel", "Solar Panels", "solar panels"),
        ("coﬀee ﬁlter", "coffee filter", "coffee ﬁlters"),
        ("waste-\nwater treatment", "wastewater treat-\nment", "wastewater\ntreatment"),
    ],
)
def test_forms_of_a_phrase_are_one_result_with_all_occurrences(forms):
    text = "🌍 We <study> the {}.  The {} & the {} are cheap.".format(*forms)
    assert mentions(text, forms[-1]) == list(forms)


def test_phrases_are_spelt_as_in_the_text():
    found = extract("Public libraries offer quiet workspaces. Families like public libraries.")
    assert {"public libraries", "quiet workspaces"} <= {keyphrase.phrase for keyphrase in found}


def test_curly_apostrophes_rank_like_straight_ones():
    text = "The baker’s oven isn’t hot. They don’t trust the baker’s oven, and won’t buy rye bread."
    straight = phrases(text.replace("’", "'"))
    assert [phrase.replace("’", "'") for phrase in phrases(text)] == straight
    assert set(straight) == {"baker's oven", "rye bread"}


def test_a_stop_phrase_takes_its_parts_with_it_and_nothing_else():
    text = "Free trial offer. A clinical trial tests a drug. Free trial offers."
    found = phrases(text, stop_phrases=["free trial offer"])
    assert "clinical trial" in found
    assert not any("offer" in phrase or "free" in phrase for phrase in found)


def test_a_text_ranks_alike_alone_and_in_a_batch():
    text = "Glaciers carve deep valleys. Melt water from glaciers feeds the lakes."
    first, _, last = extract_all([text, "Jazz pianists study chord voicings.", text])
    assert first.keyphrases == last.keyphrases == extract(text).keyphrases != []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                "point of sale",
                "Tax",
                "(",
                ")",
                "VAT",
                "the",
                "3",
                "X",
                ".",
                "\n",
                "rates",
                "é",
                "’s",
            ]
        ),
        max_size=12,
    ),
    st.sampled_from(["en", "fr", "de"]),
)
def test_scores_are_falling_probabilities(words, language):
    scores = [k.score for k in extract(" ".join(words), top=0, language=language)]
    assert all(math.isfinite(score) and 0 <= score <= 1 for score in scores)
    assert scores == sorted(scores, reverse=True)
