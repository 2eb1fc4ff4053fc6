import numpy as np
import pytest

from corpus.readers.record import Record
from extraction.methods import METHODS
from extraction.ranker.analysis import Analysis, StaleAnalysis, analyse, analyse_document
from extraction.ranker.scores import ScoredDocument, score
from extraction.ranker.shipped import FEATURES
from extraction.text.keys import phrase_key

RECORD = Record(
    title="Kelp forests 🌊",
    abstract="Sea otters guard kelp forests. A marine protected area (MPA) helps sea otters.",
)


def test_an_analysis_survives_storage():
    fresh = analyse(RECORD)
    stored = Analysis.from_bytes(memoryview(fresh.to_bytes()))
    assert (stored.keys, stored.phrases, stored.language) == (fresh.keys, fresh.phrases, "en")
    assert stored.acronyms == {"mpa": "marine protected area"}
    assert np.array_equal(stored.scores, np.sort(fresh.scores)[::-1])
    assert stored.features.shape == (len(stored.keys), len(FEATURES))
    assert np.array_equal(stored.features[:, FEATURES.index("once")], stored.counts == 1)


def test_each_span_cuts_out_its_phrase():
    analysis = Analysis.from_bytes(analyse(RECORD).to_bytes())
    for number, key in enumerate(analysis.keys):
        assert {phrase_key(RECORD.text[a:b]) for a, b in analysis.spans(number)} == {key}
        assert tuple(analysis.first_spans[number]) == min(analysis.spans(number))


def test_it_knows_every_run_of_words_in_the_text():
    assert " otter guard kelp forest | a marine " in analyse(RECORD).key_text


@pytest.mark.parametrize("text", ["", "the and of", "Пекарня открывается на рассвете."])
def test_a_text_without_phrases_is_stored_too(text):
    analysis = Analysis.from_bytes(analyse(Record(body=text)).to_bytes())
    assert analysis.keys == analysis.phrases == []
    assert analysis.features.shape == (0, len(FEATURES))


def test_an_analysis_by_another_version_is_refused():
    with pytest.raises(StaleAnalysis):
        Analysis.from_bytes(b"0" + analyse(RECORD).to_bytes())


def test_one_document_serves_the_list_and_the_analysis():
    document, extract = ScoredDocument(RECORD), METHODS["ranker"].extractor()
    scored = score(document)
    assert extract(document) == extract(RECORD)
    assert analyse_document(document).to_bytes() == analyse(RECORD).to_bytes()
    assert score(document) is scored
