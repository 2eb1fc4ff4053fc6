import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.identity.register import may_name_one, readings_of
from corpus.names import likeness, natural_order, parse_name, sort_key, spelling_key, written_parts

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
        ("S. Okoro Jr.", "Okoro S Jr", "Okoro, Jr., S."),
        ("S. Okoro III", "Okoro S 3rd"),
        ("A. B. de la Vega", "de la Vega AB", "De La Vega A.B."),
        ("M. A. Smith", "Smith MA", "MA Smith"),
        ("I. V. Petrov", "Petrov IV"),
        ("Jun Ma", "Jun MA", "MA Jun"),
        ("Ann Doe", "Doe, Ann (ann@example.org)", "Ann Doe <a.doe@example.org>", "DOE, Ann, Ph.D."),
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


@pytest.mark.parametrize(
    ("name", "given_names", "family", "suffix"),
    [
        ("Okoro S Jr", "S", "Okoro", "Jr"),
        ("de la Vega AB", "AB", "de la Vega", ""),
        ("Doe A.B.", "A.B.", "Doe", ""),
        ("Chen Y.-c.", "Y.-c.", "Chen", ""),
        ("Walton JPRB", "JPRB", "Walton", ""),
        ("DUPONT Jean", "Jean", "DUPONT", ""),
        ("Dr. Laurens van der Maaten, PhD", "Laurens", "van der Maaten", ""),
    ],
)
def test_the_parts_of_a_name_keep_their_spelling(name, given_names, family, suffix):
    assert [" ".join(part) for part in written_parts(name)] == [given_names, family, suffix]


@pytest.mark.parametrize(
    "name",
    [
        "Centers for Disease Control and Prevention",
        "Fin Repair Consortium",
        "National Institutes of Health, Office of AIDS Research",
        "GBD 2019 Collaborators",
    ],
)
def test_an_organisation_stays_whole(name):
    assert (natural_order(name), written_parts(name)) == (name, ([], name.split(), []))
    assert not parse_name(name).given
    assert not may_name_one(name, f"{name[0]}. {name.split()[-1]}")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("W. Chen", "Wei Chen 0001"),
        ("Wei Chen", "Chen Wei"),
        ("Chen, CM", "Chaomei Chen"),
        ("Xiao-Ming Li", "Xiaoming Li"),
        ("Boerner, K", "Katy Börner"),
        ("VanRaan, AFJ", "Anthony J. van Raan"),
        ("Moya-Anegon, F", "Félix de Moya"),
        ("Gabriel García", "Gabriel García Márquez"),
        ("E. Gröller", "M. Eduard Gröller"),
        ("Mat Smith", "Matthew Smith"),
        ("Bill Smith", "Smith, W."),
        ("Okoro S", "Sam Okoro Jr."),
        ("Boyack", "Kevin W. Boyack"),
    ],
)
def test_two_spellings_may_name_one_person(one, other):
    assert may_name_one(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Wei Chen 0001", "Wei Chen 0002"),
        ("Sam Okoro Jr.", "Sam Okoro Sr."),
        ("Wei Chen", "C. Wei"),
        ("Wei Chen", "Wei Cheng"),
        ("Ming Li", "Minghua Li"),
        ("T. J. Roe", "Tom K. Roe"),
        ("Tom James Roe", "T. James"),
        ("Gabriel García López", "Gabriel García Márquez"),
    ],
)
def test_two_spellings_name_two_people(one, other):
    assert not may_name_one(one, other)


parts = st.sampled_from(["A.", "B", "AB", "Ann", "Anna", "Bo", "van", "Le", "Cun", "Lee,", "Jr"])
made_names = st.lists(parts, min_size=1, max_size=4).map(" ".join)


@given(made_names, made_names)
def test_names_that_may_be_one_are_filed_together(one, other):
    assert may_name_one(one, other) == may_name_one(other, one)
    if may_name_one(one, other):
        keys = [{each.key for each in readings_of(text)} for text in (one, other)]
        assert keys[0] & keys[1] or any(key.startswith(".") for key in keys[0] | keys[1])


@given(made_names, made_names)
def test_a_likely_variant_may_name_the_same_person(one, other):
    if likeness(parse_name(one), parse_name(other)) and " Jr" not in f" {one} {other}":
        assert may_name_one(one, other)
