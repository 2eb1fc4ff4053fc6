"""The paper's methods, against their equations worked out pair by pair."""

import weakref

import numpy as np
import pytest

from common.errors import InputError
from extraction.ranker.analysis import analyse
from extraction.vectors.word_vectors import WordVectors
from groups.hierarchy.dbn import area_under_curve, train_dbn
from groups.hierarchy.model import (
    SAMPLED_CHILDREN,
    BeliefNetwork,
    Examples,
    HierarchyModel,
    PhraseSpace,
)
from groups.hierarchy.taxonomy import Taxonomy
from groups.hierarchy.training import Sample, train_hierarchy
from groups.methods.base import Background, space_of
from groups.methods.hscore import hscores
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers
from groups.peers.member import Member
from groups.phrases.ranking import rank_group
from tests.groups.catalogue import COURSES, background, courses, courses_in, keys


@pytest.fixture(scope="module")
def model():
    return train_hierarchy(Sample.of(map(analyse, COURSES)))


def ranked(model, **settings):
    trained = Background(background().statistics, model)
    return rank_group(courses_in("marketing"), trained, GroupSettings(**settings))[0].keyphrases


def vector(model, key):
    mean = model.vectors.mean(key.split())
    return mean / np.linalg.norm(mean)


def sscore(model, key):
    everyones = [other for member in courses_in("marketing") for other in member.candidates.leading]
    return np.mean([vector(model, key) @ vector(model, other) for other in everyones])


def children(model, key):
    others = Peers.of(courses_in("marketing")).pool.keys() - {key}
    pairs = np.array([[*vector(model, key), *vector(model, other)] for other in others])
    return float((model.network.log_odds(pairs) > 0).sum())


def test_the_scores_follow_the_equations(model):
    equations = {
        "sscore": lambda key: sscore(model, key),
        "nchildren": lambda key: max(0.5, children(model, key)) ** -2,
        "hscore": lambda key: sscore(model, key) * (1 / max(0.5, children(model, key))) ** 2,
    }
    for method, equation in equations.items():
        phrases = ranked(model, method=method, top=0, alpha=2)
        expected = sorted(map(equation, keys(phrases)), reverse=True)
        assert [phrase.score for phrase in phrases] == pytest.approx(expected, rel=1e-4)


def test_selections_take_their_part_of_the_ranking(model):
    everything = keys(ranked(model, method="sscore", top=0))
    middle = (len(everything) - 2) // 2
    parts = {"top": 0, "middle": middle, "bottom": len(everything) - 2, "window": 2}
    for selection, start in parts.items():
        found = ranked(model, method="sscore", top=2, selection=selection, window=1)
        assert keys(found) == everything[start : start + 2]


def by_height(words):
    """A model in which a phrase is the parent of every phrase that lies lower in the plane."""
    weights = np.array([[0], [50], [0], [-50]], np.float32)
    network = BeliefNetwork(
        weights, -np.ones(1), np.full((1, 1), 10), np.full(1, -5), np.ones(1), np.array([-0.5])
    )
    return HierarchyModel(WordVectors(list(words), np.array(list(words.values()))), network)


def test_a_negative_alpha_favours_general_phrases_whatever_the_sign_of_sscore():
    words = {"high": (1, 1), "low": (1, -1), "top": (-1, 1), "foot": (-1, -1)}
    space = PhraseSpace({"high": 9, "low": 9, "top": 1, "foot": 1}, by_height(words))
    assert space.children(list(words)).tolist() == [2, 0, 2, 0]
    high, low, top, foot = hscores(space, list(words), alpha=-1)
    assert high > low > 0 > top > foot
    high, low, top, foot = hscores(space, list(words), alpha=1)
    assert low > high > 0 > foot > top


def test_unknown_words_are_skipped_and_a_wholly_unknown_phrase_is_left_out():
    space = PhraseSpace({"oak": 1, "zzz": 1}, by_height({"oak": (1, 0)}))
    assert hscores(space, ["oak", "zzz oak", "zzz"], alpha=0).tolist() == [1, 1, -np.inf]


def test_a_large_groups_child_counts_are_estimated_from_a_seeded_sample():
    size = 10 * SAMPLED_CHILDREN
    words = {f"w{n}": (1, n / size) for n in range(size)}
    counts = [
        PhraseSpace(dict.fromkeys(words, 1), by_height(words), seed).children(["w1500"])[0]
        for seed in (0, 0, 1)
    ]
    assert counts[0] == counts[1] != counts[2]
    assert counts == pytest.approx([1420] * 3, rel=0.15)


def test_training_reports_its_pairs_and_curve_and_survives_storage(model):
    report = model.report
    assert {pair[2:] for pair in report.pairs} == {(a, b) for a in (0, 1) for b in (0, 1)}
    assert report.curve[-1].loss < report.curve[0].loss
    assert [errors[-1] < errors[0] for errors in report.reconstruction_errors] == [True, True]
    assert model.vectors.dimensions == 200
    loaded = HierarchyModel.from_bytes(model.to_bytes())
    assert (loaded.report, loaded.version) == (report, model.version)
    assert ranked(loaded, method="hscore") == ranked(model, method="hscore")


def test_the_same_seed_gives_the_same_model(model):
    assert train_hierarchy(Sample.of(map(analyse, COURSES))).version == model.version


def test_the_network_learns_a_relation_and_predicts_in_numpy_as_it_did_in_torch():
    pairs = np.random.default_rng(0).normal(3, 0.1, (1000, 4)).astype(np.float32)
    is_child = pairs[:, 0] > pairs[:, 2]
    unseen = Examples(pairs[800:], is_child[800:])
    training = train_dbn(Examples(pairs[:800], is_child[:800]), unseen)
    odds = training.network.log_odds(unseen.pairs)
    assert area_under_curve(odds, unseen.is_child) > 0.95
    assert ((odds > 0) == unseen.is_child).mean() == pytest.approx(
        training.curve[-1].held_out_accuracy
    )


def test_the_area_under_the_curve_counts_a_tie_as_half():
    assert area_under_curve(np.array([3, 1, 1, 0]), np.array([True, True, False, False])) == 3.5 / 4


def test_the_users_vectors_are_found_under_any_inflection(tmp_path):
    (path := tmp_path / "vectors.txt").write_text("Discounts 1 0\npricing 0 1\nzebra 1 1\n")
    vectors = train_hierarchy(
        Sample.of(map(analyse, COURSES)), vectors_file=path, network=False
    ).vectors
    assert {word: vectors[word].tolist() for word in vectors.words} == {
        "discount": [1, 0],
        "pricing": [0, 1],
    }


@pytest.mark.parametrize(
    ("records", "taxonomy", "message"),
    [
        ([], None, "too small for word vectors"),
        (COURSES[:1], None, "collection is too small"),
        (COURSES, Taxonomy(["marketing", "pricing"], [[], [0]]), "hierarchy is too small"),
        (COURSES, Taxonomy(["oak", "acorn"], [[], [0]]), "words for only 0"),
    ],
)
def test_too_little_to_learn_from_is_said(records, taxonomy, message):
    with pytest.raises(InputError, match=message):
        train_hierarchy(Sample.of(map(analyse, records)), taxonomy)


def test_a_method_says_which_model_it_lacks():
    with pytest.raises(InputError, match="hScore needs the collection's network"):
        ranked(None, method="hscore")


def test_equal_peers_share_a_phrase_space_until_the_model_or_the_seed_changes(model):
    trained = Background(background().statistics, model)
    first, again = (Peers.of(courses().values()) for _ in range(2))
    space = space_of(first, trained, 0)
    assert space_of(again, trained, 0) is space
    assert space_of(Peers.of(list(courses().values())[:2]), trained, 0) is not space
    retrained = Background(trained.statistics, HierarchyModel(model.vectors))
    assert space_of(first, retrained, 0).model is retrained.hierarchy
    assert space_of(first, retrained, 0) is not space_of(first, retrained, 1)


def test_a_background_keeps_centralities_but_not_their_members():
    known, course = Background(background().statistics), next(iter(courses().values()))
    member = Member(course.id, course.documents)
    [centrality] = known.centralities([member])
    assert known.centralities([course, member])[1] is centrality
    assert not centrality.flags.writeable
    alive = weakref.ref(member)
    del member
    assert alive() is None
