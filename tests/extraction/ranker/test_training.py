import numpy as np
import pytest

from corpus.readers.record import Record
from extraction.ranker.knowledge import Count
from extraction.text.document import ParsedDocument
from training.examples import add_up, examples, near_misses, tally_of
from training.ranker import feature_names, train_model

METALS = ["copper", "iron", "silver", "steel", "bronze", "zinc", "nickel", "gold", "chrome"]


def story(metal):
    text = f"The red barn is near the old bridge, and it has a {metal} roof."
    return Record(abstract=text, keyphrases=[f"{metal} roofs"])


CORPORA = {"a": list(map(story, METALS[:4])), "b": list(map(story, METALS[4:8]))}


def test_no_example_sees_its_own_gold():
    tallies = {name: list(map(tally_of, records)) for name, records in CORPORA.items()}
    statistics = add_up(tallies["a"] + tallies["b"])
    column = feature_names(statistics).index("gold_elsewhere")
    assert statistics.phrases.counts[:, Count.GOLD].sum() == 8
    assert not any(row.features[:, column].any() for row in examples(CORPORA, tallies, seed=0))


def test_training_learns_the_labels_and_repeats_by_seed():
    document = ParsedDocument(story(METALS[8]))
    first, second = (train_model(CORPORA, seed=1).score(document).logits for _ in range(2))
    assert np.array_equal(first, second)
    assert document.candidates.phrase(first.argmax()) == "chrome roof"


def test_a_near_miss_is_labelled_by_how_it_overlaps_the_gold():
    record = Record(abstract="The barn has a new copper roof.", keyphrases=["copper roofs"])
    document = ParsedDocument(record)
    labels = dict(
        zip(document.candidates.keys, near_misses(document, record).tolist(), strict=True)
    )
    assert labels["copper roof"] == [1, 1, 1]
    assert labels["roof"] == pytest.approx([2 / 3, 1, 0])
    assert labels["new copper roof"] == pytest.approx([4 / 5, 0, 1])
    assert labels["barn"] == [0, 0, 0]
