import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from extraction.vectors.word_vectors import WordVectors, read_vectors

GLOVE = "the 0.5 -1 2e-1\ncafé 1 2 3\n"
VECTORS = WordVectors(["north", "east"], np.array([[0, 1], [1, 0]]))


def saved(folder, content, name="vectors.txt"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("word2vec.vec", "2 3\n" + GLOVE.replace("\n", " \n")),
        ("windows.txt", "\ufeff2 3\r\n" + GLOVE.replace("\n", "\r\n") + "\r\n"),
        ("tabs.tsv", GLOVE.replace(" ", "\t")),
        ("glove.txt.gz", gzip.compress(GLOVE.encode(), mtime=0)),
        ("cased.txt", GLOVE.replace("café", "Café") + "café 7 7 7\n"),
        ("spaces.txt", GLOVE + ". . . 4 5 6\nat name@example.org 4 5 6\n"),
    ],
)
def test_each_way_of_saving_vectors_reads_the_same(tmp_path, name, content):
    vectors = read_vectors(saved(tmp_path, content, name))
    assert vectors.words == ["the", "café"]
    assert vectors.matrix == pytest.approx(np.array([[0.5, -1, 0.2], [1, 2, 3]]))


def test_only_wanted_words_are_kept(tmp_path):
    path = saved(tmp_path, GLOVE)
    assert read_vectors(path, {"café", "absent"}).words == ["café"]
    assert read_vectors(path, set()).matrix.shape == (0, 3)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", "", "no vectors"),
        ("prose.txt", "These are my notes.\n", "line 1 is not a vector"),
        ("words.txt", "one\ntwo\n", "line 1 has missing"),
        ("short.txt", GLOVE + "cut 1 2", "line 3 has 2 numbers, not 3"),
        ("long.txt", GLOVE + "more 1 2 3 4", "line 3 has 4 numbers, not 3"),
        ("nan.txt", GLOVE + "bad 1 nan 1e99", "line 3 has missing or infinite"),
        ("model.bin", b"1 2\nthe " + np.float32([0.1, 0.2]).tobytes(), "text file"),
        ("cut.gz", gzip.compress(GLOVE.encode(), mtime=0)[:-12], "ended"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read_vectors(saved(tmp_path, content, name))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: No such file"):
        read_vectors(tmp_path / "absent.txt")


def test_unknown_words_get_zeros_and_are_left_out_of_means():
    assert VECTORS.lookup(["east", "up"]).tolist() == [[1, 0], [0, 0]]
    assert VECTORS.mean(["north", "north", "north", "east", "up"]).tolist() == [0.25, 0.75]
    assert VECTORS.mean(["up"]).tolist() == [0, 0]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.text(), unique=True))
def test_vectors_survive_being_stored(words):
    vectors = WordVectors(words, np.arange(3 * len(words)).reshape(-1, 3) / 7)
    restored = WordVectors.from_bytes(vectors.to_bytes())
    assert restored.words == words
    assert np.array_equal(restored.matrix, vectors.matrix)
