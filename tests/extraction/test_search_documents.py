"""One table of queries, which CI runs on both databases. All texts are model-written."""

import re
from html import unescape
from itertools import islice, product
from string import ascii_lowercase

import pytest
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from corpus.documents import add_records, delete_document, edit_document
from corpus.models import Collection, Document
from corpus.readers.limits import DOCUMENT_CHARACTERS
from corpus.readers.record import Author, Record
from extraction.search import search_documents, search_titles
from tests.factories import make_document

TEXTS = {
    "art": "Modern art and its museums",
    "arts": "The Arts of Japan",
    "ai": "Artificial intelligence for smart articles",
    "cpp": "Templates in C++",
    "cpp11": "Lambdas of C++11",
    "sharp": "Games in C# on ASP.NET",
    "c": "Pointers in C.",
    "covid": "COVID-19 Contact Tracing",
    "it": "IT security",
    "who": "WHO guidelines",
    "whole": "Whole grains",
    "university": "Universities and their children",
    "universe": "The early universe",
    "optimum": "Optimization of real-time systems",
    "wrapped": "Neural optimi-\nzation by machine\nlearning",
    "apart": "Learning to build a machine: time is real",
    "hamlet": "To be or not to be",
    "cells": "CD4+ cells and Parkinson’s ﬁbres",
    "fr": "Les réseaux de neurones et l’économie des technologies",
    "es": "Las universidades y la educación en las regiones",
    "pt": "As informações e os papéis não são para uma pessoa",
    "de": "Die Straße und die Bibliotheken der Städte",
    "ru": "Экономика и Ёмкость рынка",
    "zh": "基于BERT的机器学\n习方法,研究。生命",
    "ja": "図書館のデータベースを使う",
    "ko": "기계 학습을 이용한 대학 교수",
    "th": "การเรียนรู้ของเครื่อง",
    "hi": "हिन्दी भाषा का इतिहास",
    "ar": "اللُّغَة العربية",
}
OTHERS = [
    Record(id="J-50", title="Kelp", authors=[Author("Jörg Müller"), Author("Søren O’Brien")]),
    Record(id="doi", title="Reefs", abstract="Corals bleach", doi="10.1234/abc.5(6)"),
    Record(id="cites", title="Lagoons", body="See https://doi.org/10.1234/abc.5(6), 10.9999/x."),
    Record(id="https://example.org/learn/W77", title="Dunes"),
    Record(id="gold", title="Gulls", keyphrases=["marine"], keyword_line="Keywords: marine"),
]
WHOLE_WORDS = {
    "art": "art arts",
    "ARTS": "art arts",
    "artificial": "ai",
    "C++": "cpp cpp11",
    "c++11": "cpp11",
    "c#": "sharp",
    "C": "c",
    ".NET": "sharp",
    "net": "",
    "covid": "covid",
    "Covid-19": "covid",
    "19-covid": "",
    "IT": "it",
    "WHO": "who",
    "university": "university",
    "universe": "universe",
    "child": "university",
    "optimiz": "",
    "optimization": "optimum wrapped",
    "real-time": "optimum",
    "real time": "optimum apart",
    "machine learning": "wrapped apart",
    '"machine learning"': "wrapped",
    "“Machine-Learning” neural": "wrapped",
    '"machine learning': "wrapped apart",
    '"real time system"': "optimum",
    '"to be or not to be"': "hamlet",
    '"be to"': "",
    "cd4 parkinson fibre": "cells",
    "CD4+": "cells",
    "Parkinson's": "cells",
    "réseau economie technologie": "fr",
    '"reseau de neurone"': "fr",
    "universidad region educacion": "es",
    "informacao papel": "pt",
    "informacoes": "pt",
    "strasse bibliothek stadt": "de",
    "ЭКОНОМИКА емкость": "ru",
    "机器学习": "zh",
    "bert 方法": "zh",
    "学机": "",
    "研究生": "",
    "データベース": "ja",
    "ﾃﾞｰﾀ 図書館": "ja",
    "학습": "ko",
    "학교": "",
    "เรียนรู้": "th",
    "भाषा": "hi",
    "भाष": "",
    "اللغة": "ar",
    "Muller": "J-50",
    "MU\u0308LLER kelp": "J-50",
    '"jorg muller"': "J-50",
    "soren o'brien": "J-50",
    '"Müller Søren"': "",
    '"reefs corals"': "",
    "j-50": "J-50",
    "10.1234/ABC.5(6)": "doi",
    "https://doi.org/10.1234/abc.5%286%29": "doi",
    "doi: 10.1234/abc.5(6)": "doi",
    "10.9999/x": "cites",
    "https://example.org/learn/W77": "https://example.org/learn/W77",
    "w77": "https://example.org/learn/W77",
    "learn": "",
    "marine": "",
    "en": "es",
    "%": "",
    "vast": "",
}
WHILE_TYPING = {
    "optimiz": "optimum wrapped",
    "optimiz ": "",
    '"optimiz"': "",
    "optimiz neural": "",
    "art": "art arts ai",
    "C": "c",
    "C++": "cpp cpp11",
    "childre": "university",
    "universiti": "university",
    "universities": "university",
    "bibliotheke": "de",
    "müll": "J-50",
    "эконом": "ru",
    "real-tim": "optimum",
    "10.1234/ab": "doi",
}


def found(query, search=search_documents, **options):
    matches = search(Document.objects.order_by("pk"), query, **options)
    return " ".join(matches.values_list("external_id", flat=True))


def test_each_query_finds_its_documents(collection):
    add_records(collection, [Record(id=pk, title=text) for pk, text in TEXTS.items()] + OTHERS)
    assert {query: found(query) for query in WHOLE_WORDS} == WHOLE_WORDS
    assert {query: found(query, typing=True) for query in WHILE_TYPING} == WHILE_TYPING


def test_a_document_s_own_language_says_what_its_plurals_are(collection):
    document = make_document(collection, "Réseaux", abstract="", id="a")
    assert found("réseau") == ""
    edit_document(document.pk, {"language": "fr"})
    assert found("réseau") == "a"


@pytest.mark.parametrize("distinct", [1000, 300_000])
def test_the_end_of_the_longest_document_is_found(collection, distinct):
    words = " ".join(map("".join, islice(product(ascii_lowercase, repeat=5), distinct))) + " "
    body = (words * (DOCUMENT_CHARACTERS // len(words) + 1))[: DOCUMENT_CHARACTERS - 100]
    document = make_document(collection, "Walrus", abstract="", body=f"{body} sea otters", id="a")
    make_document(collection, "Otters at sea", id="b")
    assert document.search_text.is_vast == (distinct > 1000)
    queries = {"walrus otter": "a", '"sea otter"': "a", '"otter sea"': "", "walrus seals": ""}
    assert {query: found(query) for query in queries} == queries
    assert (found("walrus ott"), found("walrus ott", typing=True)) == ("", "a")


def test_a_search_of_titles_tells_nothing_about_a_body(collection):
    make_document(collection, "Smart cities", body="Secret art", id="a")
    queries = {"city": "a", "art": "", "smart secret": "", "cit": "a"}
    assert {query: found(query, search_titles, typing=True) for query in queries} == queries


def test_search_follows_edits_and_deletions(collection):
    document = make_document(collection, "Kelp farms", id="a")
    document = edit_document(document.pk, {"title": "Mussel farms"})
    assert (found("kelp"), found("mussel")) == ("", "a")
    delete_document(document)
    make_document(collection, "Oysters", id="b")
    assert (found("mussel"), found("oyster")) == ("", "b")
    Collection.objects.all().delete()
    assert found("oyster") == ""


def test_the_page_completes_a_word_while_it_is_typed_and_lists_whole_words_first(
    collection, viewer, client_of
):
    for title in ("Artificial reefs", "Modern art"):
        make_document(collection, title)
    client, address = client_of(viewer), reverse("documents", args=[collection.pk])
    titles = re.compile(r'class="title" href="/documents/\d+/">([^<]*)').findall
    typed = client.get(address, {"q": "art"}, headers={"HX-Request": "true", "HX-Target": "rows"})
    assert titles(typed.text) == ["Modern art", "Artificial reefs"]
    assert titles(client.get(address + typed["HX-Replace-Url"]).text) == titles(typed.text)
    whole = unescape(re.search(r'href="([^"]*)">1 with the words as typed', typed.text)[1])
    assert titles(client.get(address + whole).text) == ["Modern art"]
    assert titles(client.get(address, {"q": "artif"}).text) == ["Artificial reefs"]


ANY_TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"))
AWKWARD = st.text("aesC+#*&.-'’\"|~=\\:!() \n1ßİ学์़\u0301\u00ad\u0001")
EXAMPLES = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)


@given(ANY_TEXT | AWKWARD, st.booleans())
@EXAMPLES
def test_no_query_is_taken_for_syntax(db, query, typing):
    assert found(f"\"NEAR( OR * :& !' {query}", typing=typing) == ""


@given(ANY_TEXT | AWKWARD)
@EXAMPLES
def test_any_text_is_found_by_itself(collection, text):
    text = "kelp " + re.sub('["“”„«»「」\1]', " ", text)
    document = make_document(collection, text)
    assert search_documents(Document.objects.filter(pk=document.pk), f'"{text}"').exists()


def test_what_was_typed_in_a_browser_outlasts_paging_and_the_back_button(
    collection, viewer, browse
):
    titles = [*(f"Artificial reef {number}" for number in range(30)), "Modern art"]
    add_records(collection, [Record(title=title) for title in titles])
    page = browse(viewer)
    page.goto(reverse("documents", args=[collection.pk]))
    page.get_by_role("searchbox").press_sequentially("art")
    page.wait_for_url("**/?q=art&typing=1")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("26–31 of 31")).to_be_visible()
    page.go_back()
    expect(page.locator("#rows .title").first).to_have_text("Modern art")
    expect(page.get_by_text("1–25 of 31")).to_be_visible()
