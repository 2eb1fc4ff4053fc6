import gzip
import json
from itertools import combinations

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import masi_distance
from nltk.metrics.scores import f_measure

from annotation.campaigns import import_labels
from annotation.disputes import disputes_in, rule_on, unruled
from annotation.labels.agreement import agreement_of
from annotation.opinions import agreement_in
from extraction.text.keys import phrase_key
from tests.annotation.helpers import annotation_of, campaign_of, judge
from tests.factories import make_document
from tests.shared_data import DATA, needs_data


def nltk_alpha(items):
    data = [(name, item, labels) for item, sets in items.items() for name, labels in sets.items()]
    return AnnotationTask(data, distance=masi_distance).alpha()


def test_a_worked_example():
    ab, a, c = frozenset("ab"), frozenset("a"), frozenset("c")
    found = agreement_of({1: {"x": ab, "y": a}, 2: {"x": c, "y": c}, 3: {"x": a}})
    # MASI puts {a} and {a, b} 2/3 apart. The six pairs of sets are 2/3, 0, 1, 1, 1 and 1 apart.
    assert found.overall.alpha == pytest.approx(1 - (1 / 3) / (7 / 9))
    assert found.overall.f1 == pytest.approx((2 / 3 + 1) / 2)
    assert (found.overall.items, found.items[2].alpha) == (2, 1)


def test_two_people_who_find_no_keyphrases_agree():
    none = frozenset()
    found = agreement_of({1: {"x": none, "y": none}, 2: {"x": none, "y": frozenset("a")}})
    assert [score.f1 for score in found.items.values()] == [1, 0]
    assert found.overall.alpha == pytest.approx(0)


def test_one_person_has_no_agreement():
    assert agreement_of({1: {"x": frozenset("a")}}) is None


labels = st.frozensets(st.sampled_from("abcde"), min_size=1)


@given(
    st.dictionaries(
        st.integers(0, 5), st.dictionaries(st.sampled_from("wxyz"), labels, min_size=2), min_size=1
    )
)
def test_alpha_equals_nltks(items):
    assert agreement_of(items).overall.alpha == pytest.approx(nltk_alpha(items), abs=1e-9)


@needs_data
@pytest.mark.parametrize(("corpus", "language"), [("wiki20", "en"), ("wikinews_fr", "fr")])
def test_agreement_on_imported_labels_equals_nltks(collection, corpus, language):
    with gzip.open(DATA / "keyphrases" / f"{corpus}.jsonl.gz") as file:
        labelled = {row["id"]: row["keyphrases_by"] for row in map(json.loads, file)}
    for name, by_person in labelled.items():
        make_document(collection, name, keyphrases_by=by_person, language=language)
    sets = {
        name: {
            person: frozenset(filter(None, (phrase_key(phrase, language) for phrase in phrases)))
            for person, phrases in by_person.items()
        }
        for name, by_person in labelled.items()
    }
    found = agreement_in(import_labels(collection, corpus), None)
    assert found.overall.alpha == pytest.approx(nltk_alpha(sets), abs=1e-9)
    f1s = [[f_measure(*pair) for pair in combinations(each.values(), 2)] for each in sets.values()]
    assert found.overall.f1 == pytest.approx(sum(sum(f) / len(f) for f in f1s) / len(f1s))
    for pair, score in list(found.pairs.items())[:10]:
        shared = {
            name: {person: each[person] for person in pair}
            for name, each in sets.items()
            if set(pair) <= set(each)
        }
        assert score.alpha == pytest.approx(nltk_alpha(shared), abs=1e-9)


def test_the_heat_map_leads_to_a_pairs_own_disagreements(collection, curator, client_of):
    by_person = {"items": ["ebb", "tide"], "A & B": ["ebb", "tide", "flood"], "=c": ["neap"]}
    make_document(collection, keyphrases_by=by_person)
    campaign, client = import_labels(collection, "Labels"), client_of(curator)
    page = client.get(reverse("agreement", args=[campaign.pk])).text
    link = reverse("disputes", args=[campaign.pk]) + "?pair=items&pair=A%20%26%20B"
    assert link.replace("&", "&amp;") in page
    disputes = client.get(link).text
    assert "flood" in disputes
    assert "neap" not in disputes
    table = client.get(reverse("agreement", args=[campaign.pk]), {"format": "csv"}).getvalue()
    assert "pair,A & B,items,0.8," in table.decode()


def test_agreement_and_disputes_follow_later_changes_of_mind_and_rulings(
    collection, document, annotator, manager, curator
):
    campaign = campaign_of(collection, annotator, manager)
    item = campaign.items.get()
    first, second = annotation_of(item, annotator), annotation_of(item, manager)

    def state():
        disputes = disputes_in(campaign, campaign.items.all()).get(item.pk, [])
        return round(agreement_in(campaign, None).overall.f1, 2), len(disputes), unruled(disputes)

    judge(first, ["ebb"])
    judge(second, ["ebb", "neap"])
    assert state() == (0.67, 1, 1)
    rule_on(item, "neap", True, curator)
    assert state() == (0.67, 1, 0)
    rule_on(item, "neap", None, curator)
    assert state() == (0.67, 1, 1)
    judge(first, ["neap"], finish=False)
    assert state() == (1, 0, 0)


def test_a_list_of_disputes_reads_again_only_the_page_that_it_shows(
    collection, curator, client_of, monkeypatch
):
    for number in range(30):
        make_document(collection, f"Paper {number}", keyphrases_by={"a": ["ebb"], "b": ["neap"]})
    address = reverse("disputes", args=[import_labels(collection, "Labels").pk])
    client_of(curator).get(address)
    monkeypatch.setattr("annotation.disputes.opinions_on", None)
    assert "26–30 of 30" in client_of(curator).get(address, {"page": 2}).text


def test_items_are_searched_in_any_letter_case(collection, curator, client_of):
    make_document(collection, "Écluses", keyphrases_by={"a": ["ebb"], "b": ["neap"]})
    address = reverse("agreement", args=[import_labels(collection, "Labels").pk])
    assert "Écluses" in client_of(curator).get(address, {"q": "éclus"}).text
