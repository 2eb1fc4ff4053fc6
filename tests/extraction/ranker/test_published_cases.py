"""The reported faults of other extractors, on the very texts that showed them."""

import json
import re

import pytest

from extraction import extract
from tests.shared_data import DATA, needs_data

# kind: patterns that some result must match, among how many, and one that none may match
EXPECTED = {
    "symbol-terms": ([r"^c\+\+$", "^c#$", r"^\.net$"], 0, "^(c|net)$"),
    "digits-and-hyphens": (["covid-19", "sars-cov-2"], 0, "^(19|covid19|cov)$"),
    "short-terms": (["^3d scans$", r"\bai\b", r"\b5g\b"], 5, "^$"),
    "bare-numbers": (["^pump gasket$"], 15, "^[^a-z]*$"),
    "sentence-boundary": (["harbour"], 0, r"harbour\.? cranes|wreckage\.? insurers"),
    "removed-stop-word": (["sheep"], 0, "sheep valley|floods valley|sheep ridge"),
    "one-candidate": (["^photosynthesis$"], 0, "^(?!photosynthesis$)"),
    "very-short-text": (["^garden hose$"], 15, "^$"),
    "plural-duplicates": (["^heat pumps?$"], 0, "^$"),
    "stems-shown": (["^charging stations$", "^electric lorries$"], 15, r"\b(charg|lorri|util)\b"),
    "non-english": (["^wärmepumpe$", "^außeneinheit$"], 15, r"\b(die|das|und|für)\b"),
    "curly-apostrophe": (["engine"], 0, r"^(s|t|doesn|won)\b|\b(n’t|doesn|won)$"),
    "ligatures": (["^traffic flow$"], 15, "trac ow"),
    "line-end-hyphen": (["^groundwater recharge$"], 0, "^charge$|^water recharge$|-$"),
    "custom-stop-phrase": (["^water rights$"], 15, "rights reserved"),
}
OCCURRENCES = {
    "plural-duplicates": ("heat pump", 4),
    "ligatures": ("traffic flow", 3),
    "line-end-hyphen": ("groundwater recharge", 3),
    "offsets": ("seed bank", 3),
}
pytestmark = needs_data


def text_of(kind):
    cases = map(json.loads, (DATA / "text-cases.jsonl").read_text("utf-8").splitlines())
    return next(case["text"] for case in cases if case["kind"] == kind)


@pytest.mark.parametrize("kind", EXPECTED)
def test_the_right_phrases_come_back(kind):
    wanted, top, barred = EXPECTED[kind]
    result = extract(text_of(kind), top=top, stop_phrases=["all rights reserved"])
    phrases = [keyphrase.phrase.lower() for keyphrase in result]
    assert [p for p in wanted if not any(re.search(p, phrase) for phrase in phrases)] == []
    assert [phrase for phrase in phrases if re.search(barred, phrase)] == []


@pytest.mark.parametrize("kind", OCCURRENCES)
def test_one_result_has_every_occurrence(kind):
    key, count = OCCURRENCES[kind]
    assert [len(k.spans) for k in extract(text_of(kind)) if k.key == key] == [count]


@pytest.mark.parametrize(
    ("kind", "repeats", "top", "words"),
    [("digits-and-hyphens", 1, 5, "covid-19"), ("very-long-text", 10_000, 10, "tidal turbines")],
)
def test_the_subject_is_near_the_top(kind, repeats, top, words):
    assert any(words in k.phrase.lower() for k in extract(text_of(kind) * repeats, top=top))
