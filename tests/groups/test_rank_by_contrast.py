import json

import numpy as np
import pytest

from common.errors import InputError
from corpus.readers.record import Record
from extraction.text.keys import phrase_key
from groups.methods.base import Standing
from groups.methods.contrast_model import SHIPPED
from groups.methods.table import GroupSettings
from groups.peers.counts import Peers
from groups.peers.member import apart
from groups.peers.summary import is_stock
from groups.phrases.ranking import RankedPhrase, rank_group, rank_member
from tests.groups.catalogue import (
    COURSES,
    FIELDS,
    background,
    course,
    courses,
    courses_in,
    keys,
    member_of,
    paper,
)

FIVE, ALL = GroupSettings(top=5), GroupSettings(top=0)


def among(fields, member, settings=FIVE):
    return rank_member(member, Peers.of(courses_in(*fields)), background(), settings)


@pytest.mark.parametrize("field", FIELDS)
def test_a_field_names_a_course_among_other_fields_and_not_within_its_own(field):
    for member, topics in zip(courses_in(field), FIELDS[field], strict=True):
        outside, inside = among(FIELDS.keys() - {field}, member), among([field], member)
        assert field in keys(outside.keyphrases)
        assert field not in keys(inside.keyphrases)
        assert set(map(phrase_key, topics)) <= set(keys(inside.keyphrases))
        assert keys(inside.shared)[0] == field


def test_a_narrower_phrase_stands_for_the_field_only_among_that_fields_courses():
    record = course("marketing", ("digital marketing", "search engines", "newsletters"))
    member = member_of("new", [record])
    outside, inside = (
        set(keys(among([f], member).keyphrases)) for f in ("public health", "marketing")
    )
    assert outside ^ inside == {"marketing", "digital marketing"}
    assert "marketing" in outside


def test_teachers_and_their_schools_are_no_topics():
    text = (
        "Professor Nadia Brandt of Lake Ostrand University teaches cell biology. Brandt enjoys it."
    )
    member = member_of("new", [Record(id="new", title="Cell biology", abstract=text)])
    assert keys(among(FIELDS, member, ALL).keyphrases) == ["cell biology"]


@pytest.mark.parametrize(
    ("using", "peer_count", "words_each", "mentions_each", "is_rare"),
    [
        (2, 8, 300, 1, True),
        (3, 8, 300, 1, False),
        (1, 2, 300, 1, True),
        (1, 1, 300, 1, False),
        (4, 8, 50_000, 1, True),
        (4, 8, 50_000, 20, False),
        (5, 8, 50_000, 1, False),
    ],
)
def test_a_phrase_is_rare_when_few_peers_use_it_or_some_do_in_passing(
    using, peer_count, words_each, mentions_each, is_rare
):
    member = courses()["pricing"]
    ones = np.ones(len(member.candidates))
    counts = using * ones, using * mentions_each * ones, peer_count, peer_count * words_each
    assert set(Standing(member, ones, *counts).is_rare) == {is_rare}


def test_boilerplate_is_left_out_even_when_no_peer_uses_it():
    peers = Peers.of([member_of("x", [Record(id="x", title="Medieval poetry")])])
    ranking = rank_member(courses()["pricing"], peers, background(), ALL)
    assert set(keys(ranking.keyphrases)) == {"marketing", "pricing", "discount", "price elasticity"}


@pytest.mark.parametrize(
    ("phrase", "in_title", "stock"),
    [
        ("peer review", False, True),
        ("peer review", True, False),
        ("real-world datasets", True, True),
        ("Stanford University", False, True),
        ("various sensors", False, True),
        ("experimental results", False, True),
        ("key exchange", False, False),
        ("data structures", False, False),
    ],
)
def test_stock_phrases_are_told_from_subjects(phrase, in_title, stock):
    assert is_stock(phrase_key(phrase), in_title) == stock


def test_no_phrase_stands_beside_its_part_its_variant_or_its_acronym():
    ranked = ["data structure", "structure", "svm", "support vector machine", "linear svm"]
    ranked += ["dataset", "large data set", "investing", "investment", "data mining", "dm"]
    kept = apart(range(len(ranked)), ranked, {"svm": "support vector machine"})
    assert [ranked[row] for row in kept] == [
        "data structure",
        "svm",
        "dataset",
        "investing",
        "data mining",
    ]


@pytest.fixture(scope="module")
def researcher():
    papers = [
        paper(
            0,
            "ZorbNet",
            "We present ZorbNet. ZorbNet is fast, and Lindqvist shows that ZorbNet scales.",
        ),
        paper(1, "Speech recognition in noise", "Noise harms speech recognition in cars."),
        paper(2, "Accents and speech recognition", "We adapt speech recognition to accents."),
        paper(3, "Small vocabularies", "Robust speech recognition needs few words."),
    ]
    return member_of("Ada Lindqvist", papers), {each.id: each.text for each in papers}


def test_a_recurring_theme_outranks_one_papers_system_and_the_authors_name_is_no_phrase(researcher):
    found = keys(among(FIELDS, researcher[0], ALL).keyphrases)
    assert found[0] == "speech recognition"
    assert "lindqvist" not in found


def test_evidence_points_at_the_phrase_in_each_document_that_uses_it(researcher):
    member, texts = researcher
    evidence = among(FIELDS, member).keyphrases[0].evidence
    assert {each.document: each.count for each in evidence} == {
        "paper-1": 2,
        "paper-2": 2,
        "paper-3": 1,
    }
    assert {texts[each.document][slice(*each.span)].lower() for each in evidence} == {
        "speech recognition"
    }


def test_a_member_is_not_its_own_peer():
    members = courses_in("marketing")
    ranking = rank_group(members, background())[0]
    assert ranking == rank_member(members[0], Peers.of(members[1:]), background())
    assert (ranking.shared[0].peers_using, ranking.shared[0].peer_count) == (5, 5)


def test_the_order_of_the_members_does_not_matter():
    members = list(courses().values())
    assert rank_group(members, background()) == rank_group(members[::-1], background())[::-1]


def test_a_hidden_phrase_makes_room():
    before = keys(among(FIELDS, courses()["pricing"], GroupSettings(top=2)).keyphrases)
    settings = GroupSettings(top=2, hidden=(before[0].upper(),))
    after = keys(among(FIELDS, courses()["pricing"], settings).keyphrases)
    assert (len(after), after[0]) == (2, before[1])


def test_phrases_survive_json():
    ranking = among(FIELDS, courses()["pricing"])
    stored = json.loads(json.dumps(ranking.to_dict()))
    assert list(map(RankedPhrase.from_dict, stored["keyphrases"])) == ranking.keyphrases
    assert GroupSettings.from_dict(stored["provenance"]["settings"]) == FIVE


def test_a_group_of_one_is_refused():
    with pytest.raises(InputError, match="two members with text"):
        rank_group([courses()["pricing"], member_of("empty", [])], background())


@pytest.mark.parametrize("method", ["contrast", "ctfidf", "logodds", "random"])
def test_a_member_with_no_text_gets_a_notice_and_is_nobodys_peer(method):
    members = [member_of("blank", [Record(id="blank", title="1984")]), *courses_in("marketing")]
    blank, other, *_ = rank_group(members, background(), GroupSettings(method))
    assert (blank.keyphrases, other.keyphrases[0].peer_count) == ([], 5)
    assert "no text" in blank.notice


def test_twins_share_everything_and_are_told_so():
    ranking, _ = rank_group([member_of(name, COURSES[:1]) for name in "ab"], background())
    assert not ranking.keyphrases
    assert "decision tree" in keys(ranking.shared)
    assert "No phrase sets" in ranking.notice


@pytest.mark.parametrize("method", ["ctfidf", "logodds"])
def test_the_baselines_prefer_a_members_own_topic_to_its_field(method):
    found = keys(
        among(["marketing"], courses()["pricing"], GroupSettings(method, top=0)).keyphrases
    )
    assert found[0] == "pricing"
    assert found.index("discount") < found.index("marketing")


@pytest.mark.parametrize(
    "values",
    [
        {"method": "x"},
        {"top": "-1"},
        {"top": "many"},
        {"alpha": "nan"},
        {"alpha": 99},
        {"selection": "x"},
    ],
)
def test_bad_settings_are_refused_by_name(values):
    with pytest.raises(InputError, match=next(iter(values))):
        GroupSettings.from_dict(values)


def test_the_shipped_model_is_small():
    assert SHIPPED.stat().st_size < 2**20
