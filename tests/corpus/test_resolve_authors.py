from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.identity.mentions import mentions_in
from corpus.identity.resolver import Resolver
from corpus.readers.record import Author

ONE, TWO = "0000-0002-1825-0097", "0000-0001-5109-3700"


def resolved(papers):
    mentions = [
        mention
        for number, authors in enumerate(papers)
        for mention in mentions_in(
            number, [a if isinstance(a, Author) else Author(a) for a in authors]
        )
    ]
    return Resolver(mentions).resolve()


def first_authors(*papers):
    """The numbers of the papers, grouped by who their first author is."""
    groups = ([m.paper.id for m in each.mentions if m.position == 0] for each in resolved(papers))
    return sorted(sorted(group) for group in groups if group)


def test_one_spelling_is_one_person():
    assert first_authors(["LeCun, Yann"], ["Yann LeCun"], ["Yann Le Cun"]) == [[0, 1], [2]]


def test_an_orcid_joins_different_names():
    assert first_authors([Author("Ann Lee", ONE)], [Author("A. Ray", ONE)], ["Ann Lee"]) == [
        [0, 1, 2]
    ]


def test_different_orcids_keep_namesakes_apart_and_coauthors_place_the_rest():
    papers = [Author("Wei Chen", ONE), "Ann Lee"], [Author("Wei Chen", TWO), "Bo Ray"]
    assert first_authors(*papers, ["Wei Chen", "Bo Ray"], ["Wei Chen"]) == [[0], [1, 2], [3]]


def test_source_ids_join_and_part_only_within_their_own_scheme():
    def by(name, id_):
        return [Author(name, source_id=id_)]

    assert first_authors(by("Wang Y.", "scopus:1"), by("Yi Wang", "scopus:1")) == [[0, 1]]
    assert first_authors(by("Yi Wang", "scopus:1"), by("Yi Wang", "scopus:2")) == [[0], [1]]
    assert first_authors(by("Yi Wang", "scopus:1"), by("Yi Wang", "openalex:2")) == [[0, 1]]


def test_one_orcid_outweighs_two_source_ids():
    papers = [Author("Yi Wang", ONE, "scopus:1")], [Author("Yi Wang", ONE, "scopus:2")]
    assert first_authors(*papers) == [[0, 1]]


def test_initials_alone_do_not_join_a_widespread_name():
    assert first_authors(["Wang, Y."], ["Wang, Y."], ["Yi Wang"]) == [[0], [1], [2]]


def test_a_shared_coauthor_joins_initials():
    papers = (
        ["Wang, Y.", "Ann Lee"],
        ["Yi Wang", "A. Lee"],
        ["Y Wang", "Bo Ray"],
        ["Wang Y", "Bo Ray"],
    )
    assert first_authors(*papers) == [[0, 1], [2, 3]]


def test_initials_that_fit_two_people_equally_join_neither():
    papers = ["Yi Wang", "Ann Lee"], ["Yu Wang", "Ann Lee"], ["Y. Wang", "Ann Lee"]
    assert first_authors(*papers) == [[0], [1], [2]]


def test_initials_are_no_bridge_between_two_names():
    papers = ["Yi Wang", "Ann Lee"], ["Yu Wang", "Bo Ray"]
    between = ["Y. Wang", "Ann Lee", "Cy Orr"], ["Y. Wang", "Bo Ray", "Cy Orr"]
    assert first_authors(*papers, *between) == [[0, 2], [1, 3]]


def test_initials_that_disagree_stay_apart_despite_a_coauthor():
    assert first_authors(["Roe, T. J.", "Ann Lee"], ["Roe, T. K.", "Ann Lee"]) == [[0], [1]]


def test_one_coauthor_with_a_common_name_is_too_little_evidence():
    crowd = [f"Li, {initial}." for initial in "ABCDEFGHJ"]
    papers = ["Wang, Y.", "Li, J."], ["Wang, Y.", "Li, J."], crowd
    assert first_authors(*papers) == [[0], [1], [2]]


def test_a_rare_family_name_with_the_same_initials_is_one_person():
    assert first_authors(["Kostoff, RN"], ["Kostoff RN", "Ann Lee"], ["R. N. Kostoff"]) == [
        [0, 1, 2]
    ]


@pytest.mark.parametrize(
    "namesakes",
    [
        [["Ron Kostoff"], ["Rita Kostoff"]],
        [[Author("Ron Kostoff", ONE)], [Author("Ron Kostoff", TWO)]],
    ],
)
def test_a_rare_name_joins_nobody_where_two_people_bear_it(namesakes):
    assert first_authors(["Kostoff, R"], ["Kostoff, R"], *namesakes) == [[0], [1], [2], [3]]


@pytest.mark.parametrize("name", ["Wang, Y.", "Zyx, Q."])
def test_hundreds_of_namesakes_with_their_own_coauthors_stay_apart(name):
    first_names = [f"A{a}{b}a" for a in "lmnrs" for b in "bdgkt"]
    coauthors = [f"{first} Ro{letter}e" for first in first_names for letter in ascii_lowercase[:20]]
    assert len(first_authors(*([name, each] for each in coauthors))) == 500


def test_placeholders_are_nobody():
    assert resolved([["Anonymous", "et al.", "..."]]) == []


names = st.sampled_from(["Yi Wang", "Yu Wang", "Y. Wang", "Wang, Y. J.", "Ann Lee", "A. Lee"])
authors = st.builds(Author, names, st.sampled_from(["", "", ONE, TWO]))


@given(st.lists(st.lists(authors, max_size=4), max_size=8))
def test_nobody_gets_two_orcids_or_two_places_on_one_paper(papers):
    for person in resolved(papers):
        assert len({mention.author.orcid for mention in person.mentions} - {""}) <= 1
        assert len(person.papers) == len(person.mentions)
