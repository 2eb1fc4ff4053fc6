import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from groups.peers import counts
from groups.peers.counts import CollectionStatistics, PeerIndex, Peers
from groups.peers.member import Member
from groups.search.index import PaperTerms, Segment
from tests.groups.catalogue import COURSES, background, courses, courses_in

# Each member's number, and the course that is its text.
rosters = st.dictionaries(st.integers(1, 12), st.sampled_from([record.id for record in COURSES]))


def members(roster, unlike=None):
    return [
        Member(number, courses()[name].documents)
        for number, name in roster.items()
        if (unlike or {}).get(number) != name
    ]


def summaries(roster, unlike=None):
    return [each for member in members(roster, unlike) for each in member.documents.values()]


@settings(max_examples=40)
@given(rosters, rosters)
def test_amended_statistics_are_those_of_a_full_count(then, now):
    whole = CollectionStatistics.unpruned(summaries(then))
    amended = whole.pruned().amended(*whole.amendment(summaries(then, now), summaries(now, then)))
    full = CollectionStatistics.of(summaries(now))
    assert amended.to_bytes() == full.to_bytes()
    every = CollectionStatistics.unpruned(summaries(then) + summaries(now)).uses.hashes
    assert np.array_equal(amended.uses.lookup(every), full.uses.lookup(every))
    assert np.array_equal(amended.traits.lookup(every), full.traits.lookup(every))


@settings(max_examples=40)
@given(rosters, rosters)
def test_amended_peers_are_those_of_a_full_count(then, now):
    change = Peers.of(members(then, now)), Peers.of(members(now, then))
    amended, full = Peers.of(members(then)).amended(*change), Peers.of(members(now))
    assert (amended.ids, amended.occurrences) == (full.ids, full.occurrences)
    assert list(amended.pool.items()) == list(full.pool.items())
    assert all(map(np.array_equal, Peers.from_bytes(amended.to_bytes()).uses, full.uses))


def test_a_pool_that_is_a_sample_is_filled_up_from_its_spares(monkeypatch):
    monkeypatch.setattr(counts, "LARGEST_POOL", 60)
    monkeypatch.setattr(counts, "SPARE_POOL", 15)
    every = list(courses().values())
    amended = Peers.of(every[:-1]).amended(Peers.of(every[:2]), Peers.of(every[-1:]))
    assert amended.pool == Peers.of(every[2:]).pool != Peers.of(every[:-1]).pool
    assert len(amended.pool) == 60


def test_an_amended_index_finds_newcomers_and_not_those_who_left():
    statistics, (asker, leaver, newcomer, *others) = (
        background().statistics,
        courses_in("marketing"),
    )

    def index(*members):
        return PeerIndex.of(members, statistics)

    amended = index(asker, leaver, *others).amended(index(leaver), index(newcomer))
    expected = index(asker, newcomer, *others).nearest(asker, statistics)
    assert sorted(amended.nearest(asker, statistics)) == sorted(expected)
    assert newcomer.id in [each.id for each in expected]


def test_a_segment_made_from_an_earlier_one_is_the_same_as_one_made_from_the_texts():
    def segment(papers):
        return Segment.of(range(len(papers)), papers, [b""] * len(papers), "")

    papers = [PaperTerms.of(record) for record in COURSES]
    kept = Segment.from_bytes(segment(papers[:-1]).to_bytes()).papers()
    assert segment([*kept[1:], papers[-1]]).to_bytes() == segment(papers[1:]).to_bytes()
