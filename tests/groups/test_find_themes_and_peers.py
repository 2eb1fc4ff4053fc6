import pytest

from common.errors import InputError
from groups.peers.counts import PeerIndex
from groups.phrases.themes import cluster, overlap, what_unites
from tests.groups.catalogue import COURSES, FIELDS, background, courses, courses_in, member_of


def test_a_group_is_united_by_its_field():
    theme = what_unites(courses_in("public health"), background())[0]
    assert (theme.phrase, theme.members_using, theme.member_count) == ("public health", 6, 6)


def test_two_courses_overlap_on_what_both_use():
    assert overlap(courses()["pricing"], courses()["advertising"], background()) == ["marketing"]
    assert overlap(courses()["pricing"], courses()["nutrition"], background()) == []


def test_the_nearest_peers_are_those_of_the_same_field():
    statistics = background().statistics
    index = PeerIndex.from_bytes(PeerIndex.of(courses().values(), statistics).to_bytes())
    nearest = index.nearest(courses()["nutrition"], statistics, count=5)
    assert {each.id for each in nearest} == {m.id for m in courses_in("public health")} - {
        "nutrition"
    }
    assert nearest[0].shared == ["public health"]
    assert index.nearest(member_of("nobody", []), statistics) == []


def test_clusters_find_the_fields_and_are_named_after_them():
    clusters = cluster(list(courses().values()), background(), count=3)
    assert {each.name.split(", ")[0]: set(each.members) for each in clusters} == {
        field: {member.id for member in courses_in(field)} for field in FIELDS
    }


def test_identical_members_make_one_cluster():
    clusters = cluster([member_of(number, COURSES[:1]) for number in range(6)], background(), 2)
    assert [each.members for each in clusters] == [list(range(6))]


@pytest.mark.parametrize(
    ("size", "count", "message"), [(3, None, "four members"), (6, 4, "2 to 3 clusters")]
)
def test_too_few_members_for_the_clusters_are_refused(size, count, message):
    with pytest.raises(InputError, match=message):
        cluster(courses_in("marketing")[:size], background(), count)
