import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.text.keys import phrase_key
from extraction.text.tokens import tokenise


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Heat Pumps", "heat pump"),
        ("real-time", "real time"),
        ("Navier–Stokes", "navier-stokes"),
        ("eﬃcient ﬁlter", "efficient filter"),
        ("cafe\u0301", "café"),
        ("data\u00adbase", "database"),
        ("data-\nbase", "database"),
        ("the ship’s hull", "the ship's hull"),
        ("  tidal\n turbine. ", "tidal turbine"),
        ("TCP/IP", "tcp/ip"),
        ("libraries", "library"),
        ("movies", "movie"),
        ("caches", "cache"),
        ("approaches", "approach"),
        ("analyses", "analysis"),
        ("hypotheses", "hypothesis"),
        ("databases", "database"),
        ("viruses", "virus"),
        ("buses", "bus"),
        ("houses", "house"),
        ("processes", "process"),
        ("biases", "bias"),
        ("matrices", "matrix"),
        ("GPUs", "GPU"),
        ("APIs", "api"),
        ("children", "child"),
    ],
)
def test_spellings_of_one_phrase_share_a_key(one, other):
    assert phrase_key(one) == phrase_key(other) != ""


@pytest.mark.parametrize(
    "phrases",
    [
        ("university", "universe", "universal"),
        ("C", "C++", "C#"),
        (".NET", "net"),
        ("A* search", "a search"),
        ("B+ tree", "B-tree"),
        ("news", "new"),
        ("AIDS", "aid"),
        ("HTTPS", "HTTP"),
        ("GPS", "GP"),
        ("learning", "learner", "learn"),
        ("Web 2.0", "Web 20"),
    ],
)
def test_different_things_keep_different_keys(phrases):
    assert len(set(map(phrase_key, phrases))) == len(phrases)


@pytest.mark.parametrize(
    ("language", "plural", "singular", "unrelated"),
    [
        ("fr", "réseaux sociaux", "réseau social", ("université", "univers")),
        ("de", "Wärmepumpen", "Wärmepumpe", ("Universität", "Universum")),
        ("es", "redes neuronales", "red neuronal", ("universidad", "universo")),
        ("pt", "informações digitais", "informação digital", ("universidade", "universo")),
        ("it", "reti neurali", "rete neurale", ("università", "universo")),
        ("nl", "neurale netwerken", "neuraal netwerk", ("universiteit", "universum")),
    ],
)
def test_each_language_has_its_own_plurals(language, plural, singular, unrelated):
    assert phrase_key(plural, language) == phrase_key(singular, language)
    assert phrase_key(unrelated[0], language) != phrase_key(unrelated[1], language)


def test_punctuation_alone_has_no_key():
    assert phrase_key(" -- ?! ") == ""


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("abcsNET3+#-./'’é ﬁ", max_size=14))
def test_a_phrase_has_the_key_of_its_tokens(text):
    tokens = tokenise(text)
    assert phrase_key(text) == tokens.key(0, len(tokens))


def test_keys_need_neither_numpy_nor_django():
    code = "import sys, extraction.text.keys; assert not {'numpy', 'django'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
