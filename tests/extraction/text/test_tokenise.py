import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.text.tokens import tokenise

WRAPPED = """\
Engineers who build tidal schemes in narrow straits must study the Pentland
Firth and other fast channels before they choose a site for the turbines there.
2. Rotor Design
Blades are cast in one piece, and are then coated against the salt of the sea
water, which would otherwise eat through them in a few years of steady work."""


def pieces(text, language="en"):
    """The stretches of words that a phrase could run through."""
    tokens = tokenise(text, language)
    starts = [*np.flatnonzero(~tokens.joined).tolist(), len(tokens)]
    return list(map(tokens.spelling, starts, starts[1:]))


@pytest.mark.parametrize(
    "term",
    [
        "C++",
        "F#",
        ".NET",
        "ASP.NET",
        "Node.js",
        "COVID-19",
        "3D",
        "R&D",
        "TCP/IP",
        "C++17",
        "802.11",
    ],
)
def test_a_term_with_symbols_is_one_word(term):
    assert tokenise(f"We like {term}, and {term}.").spellings == ["We", "like", term, "and"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("infor-\nmation", ["information"]),
        ("infor- \r\n  mation", ["information"]),
        ("hy\u00ad\nphen", ["hyphen"]),
        ("agent-\nbased", ["agent-based"]),
        ("COVID-\n19", ["covid-19"]),
        ("on-\nline or on-line", ["on-line", "or", "on-line"]),
        ("tide-\npool or tidepool", ["tidepool", "or", "tidepool"]),
        ("waﬄe ﬂour", ["waffle", "flour"]),
    ],
)
def test_a_broken_word_is_mended(text, words):
    assert tokenise(text).words == words


def test_a_hard_wrap_is_a_space_but_a_heading_ends_there():
    found = pieces(WRAPPED)
    assert "Pentland Firth" in found[0]
    assert "Rotor Design" in found
    assert pieces(WRAPPED.replace("\n", "\r\n")) == found


def test_the_lines_of_a_list_are_apart():
    assert pieces("Linear algebra\nGraph theory\n- number theory\n\nlogic") == [
        "Linear algebra",
        "Graph theory",
        "number theory",
        "logic",
    ]


def test_a_missing_space_after_a_full_stop_still_ends_the_phrase():
    assert pieces("the old mill.Ducks swim") == ["the old mill", "Ducks swim"]


def test_an_abbreviation_does_not_end_a_sentence():
    assert tokenise("See Fig. 2 by Dr. Lee. It is new.").sentences.tolist() == [0] * 6 + [1] * 3


def test_a_text_may_start_with_a_line_end():
    assert pieces("\nclay pots") == ["clay pots"]


def test_french_articles_come_off_their_nouns():
    assert tokenise("l’eau d'une rivière", "fr").words == ["l", "eau", "d", "une", "rivière"]


def test_an_acronym_spelt_like_a_stop_word_is_a_word():
    assert tokenise("the WHO and IT").is_stop.tolist() == [True, False, True, False]
    assert tokenise("WHO DID IT").is_stop.all()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=30) | st.text("ab-\n\r .'s\u00ad\u0301+#A🌱", max_size=20))
def test_tokens_lie_in_order_inside_the_text(text):
    tokens = tokenise(text)
    edges = np.column_stack((tokens.starts, tokens.ends)).ravel().tolist()
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
    assert all(text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
