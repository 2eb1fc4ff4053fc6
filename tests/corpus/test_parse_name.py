import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.people.names.spelling import natural_order, parse_name, sort_key, spelling_key
from corpus.people.names.variants import likeness

words = st.from_regex(r"[A-Z][a-zé]{4,8}", fullmatch=True)


@pytest.mark.parametrize(
    "spellings",
    [
        ("Yann LeCun", "LeCun, Yann", "YANN LECUN", "lecun,yann", "Prof. Dr. Yann  LeCun*"),
        ("Y. Wang", "Wang, Y.", "Wang Y", "Wang Y.", "WANG Y"),
        ("T. J. Roe", "T.J. Roe", "TJ Roe", "Roe TJ", "Roe, TJ", "Roe T.-J.", "ROE, TJ"),
        ("Wei Li", "Wei LI", "LI, WEI", "LI, Wei"),
        ("Laurens van der Maaten", "van der Maaten, Laurens", "Maaten, Laurens van der"),
        ("Hal Daumé III", "Daume, III, Hal", "Daume\u0301 III, Hal", "Hal Daumé, III"),
        ("Łukasz O'Neil", "Lukasz O’Neil"),
    ],
)
def test_order_case_accents_and_punctuation_make_no_new_spelling(spellings):
    assert len(set(map(spelling_key, spellings))) == 1


@pytest.mark.parametrize("name", ["Wang, Y.", "Roe TJ", "L. van der Maaten", "García Márquez, G."])
def test_initials_are_known_as_such(name):
    assert parse_name(name).is_initials


@pytest.mark.parametrize("name", ["Di Jin", "M. Eduard Gröller", "WANG, YI", "Mausam", "王 伟"])
def test_short_and_unusual_names_are_not_initials(name):
    assert not parse_name(name).is_initials


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("V. Vapnik", "Vladimir N. Vapnik", True),
        ("Yann Le Cun", "Yann LeCun", True),
        ("Bernd Froehlich", "Bernd Fröhlich", True),
        ("Chris Bishop", "Christopher M. Bishop", True),
        ("Yi Wang", "Yifan Wang", False),
        ("T. J. Roe", "Tom K. Roe", False),
        ("Wei Chen 0001", "Wei Chen 0002", False),
    ],
)
def test_variants_are_alike_and_other_names_are_not(one, other, alike):
    assert bool(likeness(parse_name(one), parse_name(other))) == alike


@given(words, words)
def test_an_inverted_name_is_shown_in_natural_order(given_name, family):
    assert natural_order(f"{family}, {given_name}") == f"{given_name} {family}"


@given(st.text(max_size=40), st.text(max_size=40))
def test_any_two_texts_can_be_compared_either_way_round(one, other):
    a, b = parse_name(one), parse_name(other)
    assert likeness(a, b) == likeness(b, a)
    assert isinstance(sort_key(natural_order(one), [other]), str)
