import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpus.documents import delete_document, edit_document
from corpus.models import Document
from corpus.search import search_documents
from tests.factories import make_document


def found(query):
    return [document.title for document in search_documents(Document.objects.all(), query)]


@pytest.mark.parametrize(
    "query", ["turbine", "ROTOR bearings", "Ferrá", "barnac", "covid-19", "the divers", "J-50"]
)
def test_a_document_is_found_by_any_of_its_parts(collection, query):
    make_document(collection, id="J-50", authors=["Herman Ferrá"], body="Barnacles and COVID-19.")
    make_document(collection, "Seed banks", abstract="They store the wheat.")
    assert found(query) == ["Tidal turbines"]


@pytest.mark.parametrize(
    "query", ['"machine learning"', "“Machine-Learning” kelp", '"Herman Ferrá"', '"éa ia" "kelp"']
)
def test_quoted_words_stand_together(collection, query):
    make_document(collection, "Kelp", ["Herman Ferrá"], body="Éa ia: machine\nlearning.")
    make_document(collection, "Kelp machine", ["Herman Li", "Al Ferrá"], body="Ia, learning éa.")
    assert found(query) == ["Kelp"]
    assert len(found(query.translate(dict.fromkeys(map(ord, '"“”'))))) == 2


def test_supplied_keyphrases_are_not_searched(collection):
    make_document(collection, keyphrases=["marine energy"], keyword_line="Keywords: marine energy")
    assert found("marine") == []


def test_search_follows_edits_and_deletions(collection):
    document = make_document(collection, "Kelp farms")
    document = edit_document(document.pk, {"title": "Mussel farms"})
    assert (found("kelp"), found("mussel")) == ([], ["Mussel farms"])
    delete_document(document)
    assert found("mussel") == []


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
def test_no_query_is_taken_for_syntax(db, query):
    assert found(f"{query} \"NEAR( OR * :& !'") == []
