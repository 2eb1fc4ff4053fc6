"""What each command does to one person's sheet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.labels.sheet import DECISIONS, Sheet, SheetCommand
from common.errors import InputError

SUGGESTIONS = ["tidal turbines", "island grid", "rotor bearings"]


def sheet_after(*commands):
    sheet = Sheet((), SUGGESTIONS, "en")
    for command in commands:
        sheet.apply(
            sheet.changes(command if isinstance(command, SheetCommand) else SheetCommand(*command))
        )
    return sheet


def test_nothing_is_accepted_in_advance():
    assert [row.verdict for row in sheet_after().rows()] == ["", "", ""]
    assert sheet_after().keyphrases() == []


def test_typing_another_form_of_a_suggestion_accepts_it_in_the_texts_spelling():
    sheet = sheet_after(("add", " Tidal-Turbine "))
    assert sheet.keyphrases() == [["tidal turbines"]]
    assert len(sheet.rows()) == 3


def test_a_rewording_replaces_the_original_and_is_listed_below_it():
    sheet = sheet_after(("reword", "island grid", "power grid"), ("add", "salt"))
    assert sheet.keyphrases() == [["power grid"], ["salt"]]
    assert [(row.phrase, row.verdict) for row in sheet.rows()] == [
        ("salt", "accepted"),
        ("tidal turbines", ""),
        ("island grid", "rejected"),
        ("power grid", "accepted"),
        ("rotor bearings", ""),
    ]


def test_rewording_can_change_only_the_spelling():
    assert sheet_after(("reword", "tidal turbines", "Tidal turbine")).keyphrases() == [
        ["Tidal turbine"]
    ]


def test_variants_stay_one_keyphrase_when_their_main_form_is_reworded_or_rejected():
    joined = [("join", "TT", "tidal turbines"), ("join", "tide mills", "TT")]
    assert sheet_after(*joined).keyphrases() == [["tidal turbines", "TT", "tide mills"]]
    reworded = sheet_after(*joined, ("reword", "tidal turbines", "turbines"))
    assert reworded.keyphrases() == [["turbines", "TT", "tide mills"]]
    assert sheet_after(*joined, ("reject", "tidal turbines")).keyphrases() == [["TT", "tide mills"]]
    assert ["TT"] in sheet_after(*joined, ("separate", "TT")).keyphrases()


def test_joining_two_variants_joins_all_the_forms_of_both():
    sheet = sheet_after(("join", "ax", "bx"), ("join", "cx", "dx"), ("join", "ax", "cx"))
    assert [sorted(variants) for variants in sheet.keyphrases()] == [["ax", "bx", "cx", "dx"]]


@pytest.mark.parametrize(
    ("before", "selected", "after", "phrase"),
    [
        ("wears the ro", "tor bear", "ings, so", "rotor bearings"),
        ("water 🌊 and", " salt spray, ", "then", "salt spray"),
        ("a dis", "tri-\nbuted sys", "tem.", "distributed system"),
        ("in ", "C", "++ and", "C++"),
    ],
)
def test_a_selection_is_snapped_to_words(before, selected, after, phrase):
    command = SheetCommand("add", selected, before=before, after=after)
    assert sheet_after(command).keyphrases() == [[phrase]]


@pytest.mark.parametrize("phrase", ["", " ,; ", "word " * 100])
def test_what_cannot_be_a_keyphrase_is_refused(phrase):
    with pytest.raises(InputError):
        sheet_after(("add", phrase))


phrases = st.sampled_from([*SUGGESTIONS, "Island grids", "salt", "divers"])


@given(st.lists(st.tuples(st.sampled_from(DECISIONS), phrases, phrases), max_size=12))
def test_any_commands_list_each_phrase_once_and_can_be_undone(commands):
    sheet, steps = Sheet((), SUGGESTIONS, "en"), []
    for command in commands:
        earlier = dict(sheet.decisions)
        try:
            steps.append((sheet.apply(sheet.changes(SheetCommand(*command))), earlier))
        except InputError:
            continue
        listed = sorted(sheet.key(row.phrase) for row in sheet.rows())
        assert listed == sorted({*sheet.suggestions, *sheet.decisions})
    for undoing, earlier in reversed(steps):
        sheet.apply(undoing)
        assert sheet.decisions == earlier
