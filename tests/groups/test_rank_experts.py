import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from groups.search.index import MOST_TEXTS, PaperIndex, PaperTerms, Postings, Segment, TermCounts
from groups.search.people import Authors, rank_people, reasons_for
from groups.search.query import ExpertQuery, hashed
from tests.people import record

WORDS = ["tidal", "turbines", "of", "glaciers", "bees", "C++", "."]
texts = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)


def index_of(titles, size=512):
    ids = range(len(titles))
    parts = (ids[start : start + size] for start in ids[::size])
    segments = (
        Segment.of(p, [PaperTerms.of(record(titles[n])) for n in p], [b""] * len(p), "")
        for p in parts
    )
    return PaperIndex([Segment.from_bytes(segment.to_bytes()) for segment in segments])


def scores(titles, text, size=512):
    return index_of(titles, size).fit(ExpertQuery(text)).scores


def test_phrases_match_by_the_phrase_key():
    assert list(scores(["Real-Time Systems", "Universe", "C#"], "real time system") > 0) == [
        1,
        0,
        0,
    ]
    assert not scores(["Universe", "C#"], "university C++").any()


def test_words_side_by_side_count_for_more_than_words_apart():
    together, apart, _ = scores(
        ["machine translation of speech", "translation of machine speech", "bees"],
        "machine translation",
    )
    assert together > apart > 0


@settings(max_examples=30)
@given(st.lists(texts, min_size=1, max_size=8), texts)
def test_scores_do_not_depend_on_how_the_index_is_cut(titles, text):
    np.testing.assert_allclose(scores(titles, f"bees {text}", 3), scores(titles, f"bees {text}"))


@settings(max_examples=30)
@given(st.lists(texts, min_size=2, max_size=8))
def test_one_more_paper_never_lowers_a_score(titles):
    index = index_of(titles)
    pairs = [(person, paper) for person in range(len(titles)) for paper in range(person + 1)]
    ranking = rank_people(index.fit(ExpertQuery("tidal turbines")), Authors.of(pairs, index))
    assert np.diff(ranking.scores[np.argsort(ranking.ids)]).min() >= -1e-12


@settings(max_examples=50)
@given(st.text(max_size=60))
def test_any_text_finds_itself_or_is_refused(text):
    try:
        query = ExpertQuery(text)
    except InputError:
        return
    index = index_of([text, "bees"])
    fit = index.fit(query)
    ranking = rank_people(fit, Authors.of([(7, 0)], index))
    assert bool(next(reasons_for(ranking, fit, index)).papers) == bool(len(query.terms))


def test_of_a_long_call_the_sentences_about_the_papers_are_encoded():
    query = ExpertQuery(
        "Send two signed copies of the form by noon. " * 80 + "We fund tidal turbines."
    )
    passage = query.passage(index_of(["Tidal turbines", "Bees"]).fit(query).weights)
    assert "tidal turbines" in passage
    assert len(passage.split()) == pytest.approx(200, abs=10)


def test_the_last_text_of_a_segment_and_a_very_frequent_word_are_indexed():
    texts = ["kelp. otter. otter", *[""] * (MOST_TEXTS - 2), "kelp. " * 500]
    hits = Postings.of(map(TermCounts.of, texts)).hits(hashed(["kelp"]))
    assert hits.rows.tolist() == [0, MOST_TEXTS - 1]
    assert hits.weights == pytest.approx([1 / np.hypot(1, 1 + np.log(2)), 1])


def test_a_short_query_of_jargon_is_not_taken_for_another_language(monkeypatch):
    monkeypatch.setattr("extraction.text.document.detect_language", None)
    assert (
        "word2vec embeddings"
        in ExpertQuery("BiLSTM, CRF, ELMo, GloVe, NER, POS, word2vec embeddings").phrases
    )
