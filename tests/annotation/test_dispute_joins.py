import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from annotation.disputes import rule_on
from annotation.labels.consensus import RULES, choices_of, merged_keyphrases
from annotation.opinions import agreement_in, opinions_on
from common.errors import InputError
from corpus.accounts import issue_token
from tests.annotation.helpers import joined_item

WORDS = ["ebb", "flood", "neap", "surge", "swell"]


def opinions_of(item):
    return opinions_on(item.campaign.items.all())[0]


def gold(item, rule="majority"):
    return " ".join(map("=".join, opinions_of(item).merged(rule).keyphrases))


@pytest.mark.parametrize(
    ("sheets", "disputes", "merged"),
    [
        (["ebb=flood", "ebb"], "", "ebb=flood"),
        (["ebb=flood", "flood=ebb"], "", "ebb=flood"),
        (["ebb=flood", "ebb -flood"], "join ebb=flood", "ebb"),
        (["ebb=flood", "flood -ebb"], "join flood=ebb", "flood"),
        (["ebb=flood", "ebb flood"], "join ebb=flood", "ebb flood"),
        (["ebb=flood", "-ebb -flood"], "ebb=flood", ""),
        (["ebb=flood=neap", "neap -ebb"], "join neap=ebb", "neap=flood"),
        (["ebb=flood", "ebb=flood", "ebb -flood"], "join ebb=flood", "ebb=flood"),
        (["ebb=flood", "ebb", "-flood"], "ebb, join ebb=flood", "ebb"),
        (["ebb=flood", "flood=neap", "ebb neap"], "neap, join ebb=neap", "ebb=flood neap"),
    ],
)
def test_a_join_that_someone_was_against_is_a_dispute(document, sheets, disputes, merged):
    item = joined_item(document.collection, *sheets)
    found = ("join " * d.is_join + "=".join(d.variants) for d in opinions_of(item).disputes)
    assert (", ".join(found), gold(item)) == (disputes, merged)


@pytest.mark.parametrize(("other", "dropped"), [("ebb -flood", "ebb"), ("ebb flood", "ebb flood")])
def test_a_ruling_on_a_join_outranks_the_rule(document, curator, other, dropped):
    item = joined_item(document.collection, "ebb=flood", other)
    assert gold(item, "union") == "ebb=flood"
    rule_on(item, "flood", True, curator, joined_to="ebb")
    assert gold(item, "unanimity") == "ebb=flood"
    rule_on(item, "ebb", False, curator)
    assert (gold(item, "union"), item.rulings.count()) == (dropped, 1)


def test_the_api_tells_a_join_from_its_sides(document, curator):
    item = joined_item(document.collection, "ebb=flood=neap", "ebb flood neap", "")
    api = Client(headers={"Authorization": f"Bearer {issue_token(curator, 'test')}"})
    url = f"/api/v1/campaigns/{item.campaign_id}"
    [listed] = api.get(f"{url}/disputes").json()["items"]
    assert [each["is_join"] for each in listed["disputes"]] == [False] * 3 + [True] * 3
    for ruling in ({"phrase": "neap", "keep": False}, {"phrase": "ebb", "joined_to": "flood"}):
        api.post(f"{url}/items/{item.pk}/rulings", {"keep": True} | ruling, "application/json")
    assert gold(item) == "ebb=flood"
    with pytest.raises(InputError, match="not disputed"):
        rule_on(item, "ebb", True, curator, joined_to="surge")


def test_keeping_apart_what_another_joined_is_no_full_agreement(document):
    campaign = joined_item(document.collection, "ebb=flood", "ebb flood").campaign
    assert agreement_in(campaign, None).overall.f1 == pytest.approx(2 / 3)


# For each word: rejected, unmarked, or the number of the keyphrase that it is a form of.
SHEETS = st.lists(st.tuples(*[st.sampled_from(["no", "", 0, 1, 2])] * 5), min_size=2, max_size=4)


@given(SHEETS)
def test_nothing_that_anyone_was_against_is_joined_unanimously(sheets):
    def words(sheet, mark):
        return [word for word, own in zip(WORDS, sheet, strict=True) if own == mark]

    chosen = {n: [*filter(None, (words(s, k) for k in range(3)))] for n, s in enumerate(sheets)}
    choices = choices_of(chosen, "en", {}, lambda n: set(words(sheets[n], "no")))
    for rule in RULES:
        forms = [form for variants in merged_keyphrases(choices, rule) for form in variants]
        assert len(forms) == len(set(forms))
    for variants in merged_keyphrases(choices, "unanimity"):
        for n, own in chosen.items():
            assert sum(not set(variants).isdisjoint(each) for each in own) == 1
            assert set(variants).isdisjoint(words(sheets[n], "no"))
    everything = {form for own in chosen.values() for variants in own for form in variants}
    assert {form for each in merged_keyphrases(choices, "union") for form in each} == everything
