"""The real encoder. These are the only tests that fetch it."""

import numpy as np
import pytest

from common.errors import InputError
from groups.search.encoder import DEFAULT_ENCODER, Encoder, fetch_encoder, pack_encoder


@pytest.fixture(scope="module")
def encoder():
    try:
        folder = fetch_encoder(DEFAULT_ENCODER, lambda done, total: None)
    except InputError as error:
        pytest.skip(str(error))
    return Encoder.from_bytes(pack_encoder(folder))


def test_it_gives_the_vector_that_the_transformers_library_gives(encoder):
    vector = encoder.encode("Tidal turbines feed the island grid.")
    np.testing.assert_allclose(
        vector[:6], [0.014, 0.0474, 0.0203, 0.008, 0.0667, -0.0514], atol=5e-4
    )


def test_other_words_for_one_thing_are_close(encoder):
    texts = "heart attack", "myocardial infarction", "network attack"
    asked, same, other = map(encoder.encode, texts)
    assert asked @ same > asked @ other


def test_a_text_is_read_no_further_than_the_model_allows(encoder):
    opening = "turbines " * 300
    assert np.array_equal(encoder.encode(opening), encoder.encode(opening + "glaciers " * 9000))
