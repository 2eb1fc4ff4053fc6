import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.search import containing
from corpus.models import Collection

NAMES = [
    "Müller", "MULLER", "Mu\u0308ller", "Économie", "Straße", "Œuvres", "Łódź", "Экономика",
    "ΛΟΓΟΣ", "İzmir", "机器学习", "한국어", "O’Brien", "100% [a_b] \\d", "Ｃ＋＋", "Health policy",
]  # fmt: skip
MULLERS = ["Müller", "MULLER", "Mu\u0308ller"]
FOUND = {
    "muller": MULLERS,
    "MÜLL": MULLERS,
    "mu\u0308ller": MULLERS,
    "économie": ["Économie"],
    "econ": ["Économie"],
    "strasse": ["Straße"],
    "STRAßE": ["Straße"],
    "stras": ["Straße"],
    "oeuvre": ["Œuvres"],
    "lodz": ["Łódź"],
    "экономика": ["Экономика"],
    "λόγος": ["ΛΟΓΟΣ"],
    "izmir": ["İzmir"],
    "学习": ["机器学习"],
    "한국": ["한국어"],
    "o'brien": ["O’Brien"],
    "c++": ["Ｃ＋＋"],
    "policy  HEALTH": ["Health policy"],
    '"health policy"': ["Health policy"],
    "%": ["100% [a_b] \\d"],
    "[a_b] \\d": ["100% [a_b] \\d"],
    "m.ller": [],
    "m_ller": [],
    "health müller": [],
    " ": NAMES,
}


def found(typed, *fields):
    rows = Collection.objects.filter(containing(typed, *fields)).order_by("pk")
    return list(rows.values_list("name", flat=True))


@pytest.mark.parametrize("typed", FOUND)
def test_a_name_is_found_in_any_case_and_with_any_accents(db, typed):
    Collection.objects.bulk_create(Collection(name=name) for name in NAMES)
    assert found(typed, "name") == FOUND[typed]


def test_each_word_may_be_in_another_field(db):
    Collection.objects.create(name="Thèses", description="Montréal")
    assert found("montreal theses", "name", "description") == ["Thèses"]
    assert found("montreal theses", "name") == []


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=80))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
def test_any_name_finds_itself(db, name):
    row = Collection.objects.create(name=name)
    assert Collection.objects.filter(containing(name, "name"), pk=row.pk).exists()
