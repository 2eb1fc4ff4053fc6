import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.vectors import glove
from extraction.vectors import glove as kernels
from extraction.vectors.glove import cooccurrence

SIZE = 60


def dense(cells):
    matrix = np.zeros((cells.size, cells.size))
    matrix[cells.rows, cells.columns] = cells.counts
    return matrix


def weights_and_errors(counts, p):
    weights = np.minimum(counts / 100, 1) ** 0.75
    estimates = p.words @ p.contexts.T + p.word_biases[:, None] + p.context_biases
    return weights, estimates - np.log(np.where(counts > 0, counts, 1))


def objective(counts, parameters):
    weights, errors = weights_and_errors(counts, parameters)
    return (weights * errors**2).sum()


def stepped(counts, p, rate):
    """One step down the gradient of half the whole objective."""
    pull = rate * np.multiply(*weights_and_errors(counts, p))
    return glove.Parameters(
        p.words - pull @ p.contexts,
        p.contexts - pull.T @ p.words,
        p.word_biases - pull.sum(axis=1),
        p.context_biases - pull.sum(axis=0),
    )


@pytest.fixture(scope="module")
def cells():
    return cooccurrence([np.random.default_rng(1).zipf(1.3, 3000) % SIZE], SIZE)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.integers(0, 5), max_size=25), max_size=3))
def test_neighbours_within_ten_words_of_one_text_count_by_their_distance(texts):
    expected = np.zeros((6, 6))
    for text in texts:
        for i, word in enumerate(text):
            for j, other in enumerate(text):
                if 0 < abs(i - j) <= 10:
                    expected[word, other] += 1 / abs(i - j)
    found = cooccurrence([np.array(text, dtype=np.int32) for text in texts], 6)
    assert dense(found) == pytest.approx(expected, rel=1e-5)
    assert len(found.counts) == np.count_nonzero(expected)


def test_a_kernel_step_follows_the_gradient_of_the_objective():
    random = np.random.default_rng(0)
    vectors, biases = random.random((2, 2, 8), np.float32), random.random((2, 2), np.float32)
    counts = np.array([[0, 100], [0, 0]])
    expected = stepped(counts, glove.Parameters(*vectors, *biases), rate=0.02)
    first, second = np.uint32([0]), np.uint32([1])
    target = np.log(np.float32([100]))
    kernels.descend(*vectors, *biases, first, second, target, first, 1, np.float32(0.02))
    assert vectors == pytest.approx(np.stack([expected.words, expected.contexts]), abs=1e-5)
    assert biases == pytest.approx(
        np.stack([expected.word_biases, expected.context_biases]), abs=1e-5
    )


def test_training_lowers_the_objective_as_far_as_plain_gradient_descent(cells):
    counts = dense(cells)
    start = (np.random.default_rng(0).random((2, SIZE, 50)) - 0.5) / 50
    plain = glove.Parameters(*start, *np.zeros((2, SIZE)))
    untrained = objective(counts, plain)
    for _ in range(500):
        plain = stepped(counts, plain, rate=0.005)
    trained = objective(counts, glove.fit(cells, dimensions=50, seed=0))
    assert trained < untrained / 20
    assert trained == pytest.approx(objective(counts, plain), rel=0.15)


def test_cells_are_visited_in_proportion_to_their_weight():
    counts = np.float32([0.1, 1, 30, 100, 5000])
    visits = np.bincount(glove.plan_visits(counts, offset=0.5))
    assert visits == pytest.approx(125 * np.minimum(counts / 100, 1) ** 0.75, abs=1)


@pytest.mark.parametrize("length", [0, 1, 2, 6, 210, 1000])
def test_the_stride_reaches_every_visit_once(length):
    stride = glove.mixing_stride(length)
    assert {step * stride % length for step in range(length)} == set(range(length))


def test_words_used_together_end_up_closer_than_words_that_are_not():
    random = np.random.default_rng(0)
    topics = (["cat", "dog", "hen", "cow"], ["tax", "loan", "debt", "bank"])
    vectors = glove.train_glove([random.choice(topic, 400).tolist() for topic in topics])
    assert vectors["cat"] @ vectors["dog"] > vectors["cat"] @ vectors["tax"] + 0.3


def test_the_seed_decides_the_vectors():
    text = ["a", "b", "c", "a", "d"] * 20
    first, again, other = (glove.train_glove([text], seed=seed).matrix for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("dimensions", [1, 50, 64, 201])
@pytest.mark.parametrize("text", [[], ["alone"], ["same"] * 20_000])
def test_every_word_gets_a_unit_vector_of_any_dimension(text, dimensions):
    vectors = glove.train_glove([text], dimensions)
    assert vectors.matrix.shape == (len(set(text)), dimensions)
    assert np.linalg.norm(vectors.matrix, axis=1) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("writable", [True, False])
def test_machine_code_is_never_cached_in_the_package(tmp_path, writable):
    home = tmp_path / "home"
    home.mkdir() if writable else home.write_text("a file, so no folder can be made in it")
    environment = {**os.environ, "HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}
    environment.pop("NUMBA_CACHE_DIR", None)
    code = f"import {kernels.__name__} as k; print(k.descend.stats.cache_path)"
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert Path(printed).is_relative_to(home) if writable else printed == "None\n"
