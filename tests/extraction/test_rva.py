from itertools import islice

import numpy as np
import pytest

from common.errors import InputError
from corpus.readers.files import read_files
from corpus.readers.record import Record
from extraction.methods import METHODS, Settings
from extraction.methods.vector_sources import local_vectors
from extraction.text.document import ParsedDocument
from tests.shared_data import DATA, needs_data

RVA = METHODS["rva"]
PAPER = Record(
    title="Tidal turbines",
    abstract="The blades of tidal turbines suffer from erosion in salt water.",
    body="A ceramic coating protects the blades. The ceramic coating on tidal turbines is cheap.",
)


def rva(record, **options):
    settings = Settings(**{"top": 0, "language": "en"} | options)
    model = RVA.fit([record], settings) if RVA.needs_fit(settings) else None
    return next(RVA.extract([record], settings, model)).keyphrases


def scores(record, **options):
    return {keyphrase.phrase.lower(): keyphrase.score for keyphrase in rva(record, **options)}


@pytest.fixture
def from_file(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("red 1 0\ngreen 0 1\nblue 0 -2\nthe 9 9\n")
    return {"vectors": "file", "vectors_file": str(path)}


def test_candidates_are_one_to_three_content_words_in_a_row():
    abstract = f"Deep sea cable faults, the red fox ran of 2020 at UK node.js C++ {'long' * 9}."
    assert set(scores(Record(abstract=abstract))) == {
        *("deep", "sea", "cable", "faults", "deep sea", "sea cable", "cable faults"),
        *("deep sea cable", "sea cable faults", "red", "fox", "ran"),
    }


def test_a_phrase_scores_the_summed_cosines_of_its_words_with_the_mean_vector(from_file):
    record = Record(abstract="The red green, the red, the red, the purple.", body="The blue.")
    red, green = np.array([3, 1]) / np.sqrt(10)
    expected = {"red green": red + green, "red": red, "green": green, "purple": 0}
    assert scores(record, **from_file) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        ("A-A", {"red": 1}),
        ("A-F", {"red": 1, "green": 0}),
        ("F-F", {"red": 0.6, "green": 0.8}),
    ],
)
def test_the_variant_says_where_reference_and_candidates_come_from(from_file, variant, expected):
    record = Record(abstract="Red, the red, the red.", body="Green, green, green, green.")
    assert scores(record, variant=variant, **from_file) == pytest.approx(expected)


def test_auto_returns_a_third_of_the_distinct_words_of_title_and_abstract():
    assert len(rva(PAPER, top="auto")) == 11 // 3


def test_local_vectors_are_trained_on_the_whole_text_with_its_stop_words():
    vectors = local_vectors(ParsedDocument(PAPER), Settings(dimensions=7))
    assert {"the", "tidal", "ceramic"} <= set(vectors.words)
    assert vectors.dimensions == 7


def test_the_seed_decides_the_result():
    assert rva(PAPER, seed=1) == rva(PAPER, seed=1) != rva(PAPER, seed=2)


def test_spellings_of_one_phrase_are_listed_once_with_all_their_occurrences():
    record = Record(
        abstract="The real-time system and real time systems.", body="Real-time systems."
    )
    (found,) = [keyphrase for keyphrase in rva(record) if keyphrase.key == "real time system"]
    assert len(found.spans) == 3


@pytest.mark.parametrize("abstract", ["", "Abstract"])
def test_a_document_without_an_abstract_uses_its_opening(abstract):
    body = "The turbines turn in the tide. " * 60 + "The appendix is here."
    found = scores(Record(abstract=abstract, body=body))
    assert "turbines" in found
    assert "appendix" not in found


def test_a_text_as_short_as_an_abstract_is_read_whole():
    assert "erosion" in scores(Record(body="The turbines turn in the tide. " * 40 + "Erosion."))


def test_collection_vectors_hold_what_other_documents_taught():
    settings = Settings(vectors="collection")
    other = Record(abstract="The tidal turbines and the wind turbines both have blades.")
    alone, together = (RVA.fit(records, settings) for records in ([PAPER], [PAPER, other]))
    first, second = (next(RVA.extract([PAPER], settings, model)) for model in (alone, together))
    assert first.keyphrases != second.keyphrases
    assert first.provenance.model_version != second.provenance.model_version


def test_vectors_that_cannot_serve_are_refused(from_file):
    with pytest.raises(InputError, match="vectors file"):
        rva(PAPER, vectors="file")
    with pytest.raises(InputError, match="none of these documents' words"):
        rva(Record(abstract="Tidal turbines"), **from_file)


@needs_data
def test_local_vectors_find_more_gold_words_than_untrained_ones(monkeypatch):
    records = read_files([DATA / "keyphrases" / "semeval2010.jsonl.gz"])
    papers = list(islice((record for record in records if record.split == "train"), 20))

    def gold_words_found():
        return sum(
            word in " ".join(paper.keyphrases).split()
            for paper in papers
            for keyphrase in rva(paper, top=10)
            for word in keyphrase.key.split()
        )

    trained = gold_words_found()
    monkeypatch.setattr("extraction.vectors.glove.RATE", 0)
    assert trained > gold_words_found()
