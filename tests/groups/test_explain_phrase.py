import pytest

from common.errors import InputError
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers
from groups.phrases.explanation import explain
from groups.phrases.ranking import rank_member
from tests.groups.catalogue import background, courses, courses_in


def why(text, **settings):
    peers = Peers.of(courses_in("machine learning"))
    return explain(
        text, courses()["decision trees"], peers, background(), GroupSettings(**settings)
    )


@pytest.mark.parametrize(
    ("text", "settings", "verdict", "reason"),
    [
        ("the Decision-Tree", {}, "listed", "number 1 in the list; 0 of 5 peers use it"),
        ("random forests", {"top": 1}, "outranked", "outside the phrases shown"),
        ("dropout", {}, "absent", "does not use it; 1 of 5 peers uses it"),
        ("machine learning", {}, "common", "5 of 5 peers use it"),
        ("trees", {}, "covered", "“decision trees” ranks higher"),
        ("introduction to decision", {}, "minor", "only in passing"),
        ("decision tree", {"hidden": ("Decision trees",)}, "hidden", "hidden"),
    ],
)
def test_any_typed_phrase_gets_its_reason(text, settings, verdict, reason):
    explanation = why(text, **settings)
    assert explanation.verdict == verdict
    assert reason in explanation.reason


def test_explanations_agree_with_the_list():
    peers = Peers.of(courses_in("machine learning"))
    listed = rank_member(courses()["decision trees"], peers, background()).keyphrases
    assert [(why(each.phrase).rank, why(each.phrase).phrase) for each in listed] == list(
        enumerate(listed, 1)
    )


@pytest.mark.parametrize("text", ["", " ?! ", "the", "word " * 5000])
def test_what_is_no_phrase_is_refused(text):
    with pytest.raises(InputError, match="type a phrase"):
        why(text)
