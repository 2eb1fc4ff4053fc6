from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus.readers.record import Record
from extraction.text.keys import phrase_key
from groups.methods.base import Background
from groups.peers import counts, tally
from groups.peers.counts import CollectionStatistics, Peers
from groups.peers.member import Member
from groups.peers.summary import Summary
from groups.peers.tally import Tally
from groups.phrases.ranking import rank_member
from tests.groups.catalogue import background, courses, courses_in, member_of


def saying(text):
    return member_of(text, [Record(id=text, abstract=text, language="en")])


@pytest.mark.parametrize(
    ("text", "users"),
    [
        ("We train deep neural network classifiers.", 1),
        ("Neural-Networks are everywhere in vision.", 1),
        ("The signal is neural. Networks carry it.", 0),
        ("The neural networking event was a party.", 0),
    ],
)
def test_a_peer_uses_a_phrase_also_inside_a_longer_one(text, users):
    using, count = Peers.of([saying(text)]).using(["neural network"])
    assert (using[0], count) == (users, 1)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["cats", "dog", "river", "of", ","]), max_size=25))
def test_occurrences_are_those_of_a_plain_search(words):
    words = ["dog", ",", *words]
    member = saying(" ".join(words))
    for phrase in (["cats"], ["dog", "dog"], ["river", "of", "cats"]):
        expected = sum(words[at : at + len(phrase)] == phrase for at in range(len(words)))
        assert (
            not member.has_text or member.occurrences([phrase_key(" ".join(phrase))])[0] == expected
        )


@settings(derandomize=True, max_examples=40)
@given(st.lists(st.lists(st.integers(0, 9), max_size=6), max_size=6))
def test_tallies_add_up_however_often_they_are_merged(lists):
    parts = [Tally.of(np.array(each, np.uint64), np.ones((len(each), 1))) for each in lists]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tally, "ROWS_BEFORE_MERGING", 2)
        total = Tally.sum(parts, columns=1)
    expected = Counter(number for each in lists for number in each)
    assert total.lookup(np.arange(11, dtype=np.uint64))[:, 0].tolist() == [
        expected[n] for n in range(11)
    ]


def test_the_order_of_peers_does_not_matter_even_when_their_pool_is_a_sample(monkeypatch):
    monkeypatch.setattr(counts, "LARGEST_POOL", 10)
    peers = Peers.of(courses_in("marketing", "public health"))
    assert peers.to_bytes() == Peers.of(courses_in("public health", "marketing")).to_bytes()
    assert len(peers.pool) == 10


def test_ranking_needs_only_what_is_stored():
    member, peers = courses()["pricing"], Peers.of(courses().values())
    loaded = Member(
        member.id, {name: Summary.from_bytes(s.to_bytes()) for name, s in member.documents.items()}
    )
    stored = Background(CollectionStatistics.from_bytes(background().statistics.to_bytes()))
    assert rank_member(loaded, Peers.from_bytes(peers.to_bytes()), stored) == rank_member(
        member, peers, background()
    )


def test_a_member_reads_its_papers_in_one_order_wherever_their_ids_begin():
    papers = [courses()[name].documents[name] for name in ("pricing", "nutrition")]
    for first in (1, 9, 99):
        member = Member(1, dict(enumerate(papers, first)))
        assert list(member.summaries) == [first, first + 1]


def test_counts_stay_in_range_when_a_member_has_changed_since_they_were_stored():
    peers = Peers.of(courses_in("marketing"))
    changed = Member("pricing", courses()["nutrition"].documents)
    using, count = peers.using(["obesity", "marketing"], without=changed)
    assert (using.tolist(), count) == ([0, 5], 5)
