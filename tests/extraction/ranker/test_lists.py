"""How the ranker's lists read. The sample texts are model-written."""

import pytest

from corpus.readers.record import Author, Record
from extraction import extract
from extraction.ranker.selection import distinct

PAPER = Record(
    title="Predicting Blade Erosion in Tidal Turbines",
    abstract="Tidal turbines lose power as sand wears their blades. We predict blade erosion with "
    "computational fluid dynamics (CFD), and compare CFD with field measurements. A ceramic "
    "coating halves blade erosion. © 2021 Harbour Press Ltd. All rights reserved.",
    body="Introduction\n\nMorag Tulloch built the test rig. As Okafor et al. showed, tidal "
    "turbines fail early (Lindqvist and Moreau, 2019). Figure 2 shows the sediment load, where "
    "x1 = y_i + 2b. See www.example.org for the data set; the dataset is free.\n\n"
    "References\n\n[1] B. Okafor. Barnacle growth on buoys. Journal of Moorings, 2018.",
    authors=[Author("Morag Tulloch")],
)


@pytest.fixture(scope="module")
def everything():
    return extract(PAPER, top=0).keyphrases


def test_the_subject_comes_first(everything):
    assert {"tidal turbine", "blade erosion"} <= {keyphrase.key for keyphrase in everything[:6]}


@pytest.mark.parametrize(
    "unwanted",
    [
        "predict", "compare", "shows", "lose",
        "okafor", "lindqvist", "moreau", "tulloch",
        "barnacle", "moorings", "references",
        "harbour", "rights", "figure", "example", "x1", "y_i",
    ],
)  # fmt: skip
def test_no_verbs_names_references_formulas_or_notices(everything, unwanted):
    assert [k.phrase for k in everything if unwanted in k.phrase.lower().split()] == []


def test_the_only_verb_of_a_sentence_is_not_taken_for_a_plural():
    text = "This machine learning model predicts solubility and toxicity."
    assert not any("predicts" in keyphrase.phrase for keyphrase in extract(text, top=0))


def test_a_latin_modifier_is_part_of_a_phrase_and_none_by_itself():
    text = "We study mobile ad hoc networks. Our knockouts were tested in silico."
    phrases = {keyphrase.phrase for keyphrase in extract(text, top=0)}
    assert "mobile ad hoc networks" in phrases
    assert not {"ad", "hoc", "silico"} & phrases


def test_french_verbs_and_vague_words_stay_out():
    text = "La mairie ferme le grand pont suspendu jeudi. Anne Morel estime que le pont est usé."
    phrases = [keyphrase.phrase for keyphrase in extract(text, top=0)]
    assert {"mairie", "pont", "Anne Morel"} <= set(phrases)
    assert not {"ferme", "grand", "jeudi", "estime"} & set(" ".join(phrases).split())


def test_an_acronym_is_joined_with_its_long_form(everything):
    (joined,) = (k for k in everything if "CFD" in (k.phrase, *k.aliases))
    assert {joined.phrase, *joined.aliases} == {"CFD", "computational fluid dynamics"}
    assert len(joined.spans) == 3


def test_a_part_that_never_stands_alone_is_left_out(everything):
    assert not {"tidal", "turbine", "erosion", "fluid dynamics"} & {k.key for k in everything}


def test_variants_of_a_phrase_are_listed_once():
    keys = ["data set", "quality of service", "dataset", "service quality", "qos", "qos routing"]
    assert list(distinct(keys, {"qos": "quality of service"})) == [0, 1, 5]


def test_a_reason_gives_place_and_count(everything):
    reason = next(k.reason for k in everything if k.key == "blade erosion")
    assert reason == "in the title; 3 times; rare elsewhere"


def test_auto_keeps_the_likely_head_of_the_list(everything):
    chosen = extract(PAPER, top="auto").keyphrases
    assert 3 <= len(chosen) < len(everything)
    assert chosen == everything[: len(chosen)]


def test_a_keyword_line_is_hidden_and_the_record_is_left_alone():
    record = Record(abstract="Otters eat sea urchins.\nKeywords: kelp forests, trophic cascades")
    assert not any("kelp" in keyphrase.phrase for keyphrase in extract(record, top=0))
    assert "kelp" in record.abstract


def test_spans_fit_the_callers_string_past_a_keyword_line():
    text = "Otters\n\nKeywords: kelp forests,\ntrophic cascades\n\nOtters eat sea urchins."
    spans = {k.phrase: k.spans for k in extract(text, top=0)}
    assert set(spans) == {"Otters", "sea urchins"}
    assert text[slice(*spans["sea urchins"][0])] == "sea urchins"


@pytest.mark.parametrize(
    ("language", "text", "phrase"),
    [
        (
            "fr",
            "Les pompes à chaleur sont sobres. Nous installons une pompe à chaleur.",
            "pompe à chaleur",
        ),
        ("de", "Die Windräder liefern Strom. Ein Windrad steht auf dem Hügel.", "Windrad"),
        (
            "es",
            "Los paneles solares son baratos. Instalamos un panel solar en la casa.",
            "panel solar",
        ),
        (
            "pt",
            "Os painéis solares são baratos. Instalamos um painel solar na casa.",
            "painel solar",
        ),
        (
            "it",
            "I pannelli solari sono economici. Installiamo un pannello solare.",
            "pannello solare",
        ),
        (
            "nl",
            "De zonnepanelen zijn goedkoop. Wij leggen een zonnepaneel op het dak.",
            "zonnepaneel",
        ),
    ],
)
def test_other_languages_find_their_repeated_phrase(language, text, phrase):
    result = extract(text, top=1)
    (best,) = result
    assert result.language == language
    assert len(best.spans) == 2
    assert text[slice(*best.spans[1])] == phrase


def test_the_language_can_be_overridden():
    text = "Piekarnia otwiera się o świcie, a piece są gorące do południa."
    assert "(pl) is not supported" in extract(text).notice
    assert extract(text, language="en").language == "en"
    assert extract(Record(body=text, language="fr"), language="en").language == "fr"
