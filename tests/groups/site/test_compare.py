import csv
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from groups.changes import add_members, create_group
from groups.models import Kind
from tests.factories import run_jobs


@pytest.fixture
def get(catalogue, collection, viewer, client_of):
    client, both = client_of(viewer), [catalogue.others.pk, catalogue.learning.pk]

    def page(name="compare", **query):
        query = {"kind": "document", "member": catalogue.trees.pk, "group": both} | query
        return client.get(reverse(name, args=[collection.pk]), query, follow=True)

    return page


def rows_of(response):
    return list(csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines()))


def test_a_fields_name_vanishes_among_its_own_courses_with_the_reason(get):
    page = get()
    assert "0 of 12 here, 5 of 5 there" in page.text
    assert "It does not set this member apart: 5 of 5 peers use it." in page.text
    rows = [
        row for row in rows_of(get(download="csv")) if row["phrase"].lower() == "machine learning"
    ]
    assert [(row["peers"], row["change"], row["peers using"]) for row in rows] == [
        ("Other fields", "", "0"),
        ("Learning", "vanishes", "5"),
    ]
    assert rows[0]["sentence"].startswith("This course is an introduction to decision trees")
    chart = ElementTree.fromstring(get(download="svg").getvalue())
    assert "machine learning vanishes" in " ".join(chart.itertext()).lower()


def test_why_not_answers_for_any_phrase(get):
    assert "The text does not use it; 1 of 12 peers uses it." in get(why="Cholera").text
    assert "It is number" in get(why="decision tree").text
    assert "Type a phrase" in get(why="?!").text
    assert "&lt;b&gt;" in get(why="<b>").text


def test_missing_groups_are_chosen_and_spelt_out_in_the_address(catalogue, get):
    address, _ = get(group=[]).redirect_chain[-1]
    assert address.endswith(f"group=everyone&group={catalogue.learning.pk}")
    assert "Nearest peers" in get(kind="person", member=catalogue.people["Ada"].pk, group=[]).text


def test_a_course_in_a_programme_shows_what_is_new_and_what_overlaps(catalogue, get):
    rows = rows_of(get("compare_within", group=catalogue.learning.pk, download="csv"))
    found = {(row["finding"], row["phrase"].lower()) for row in rows}
    assert {("only here", "decision trees"), ("shared", "machine learning")} <= found
    assert ("overlap", "machine learning") in found
    overlapping = {row["other member"] for row in rows if row["finding"] == "overlap"}
    assert len(overlapping) == 5
    assert all(title.startswith("Machine Learning") for title in overlapping)


def test_what_a_shared_course_covers_is_lacking_in_neither_programme(catalogue, get):
    def gaps():
        rows = rows_of(get("compare_between", download="csv"))
        return {(row["lacking in"], row["phrase"].lower()) for row in rows}

    assert {("Learning", "public health"), ("Other fields", "machine learning")} <= gaps()
    add_members(catalogue.others, [catalogue.trees.pk])
    assert not {phrase for _, phrase in gaps()} & {"machine learning", "decision trees"}


def test_bad_choices_get_a_plain_answer(catalogue, collection, get):
    alone = create_group(collection, "Alone", Kind.DOCUMENT, [catalogue.trees.pk])
    assert "“Alone” has no other member with text" in get(group=["everyone", alone.pk]).text
    assert "not been learned yet. That takes at least 20 documents" in get(method="hscore").text
    assert "at most 4 groups" in get(group=[1, 2, 3, 4, 5]).text
    assert [get(**bad).status_code for bad in ({"alpha": "nan"}, {"kind": "x"})] == [400, 400]
    for bad in ({"member": "9" * 30}, {"member": "²"}, {"group": ["everyone", "x"]}):
        assert get(**bad).status_code == 404


def test_no_pages_queries_grow_with_its_rows(catalogue, collection, viewer, client_of):
    client, group = client_of(viewer), catalogue.learning
    query = f"?member={catalogue.trees.pk}&group={group.pk}"
    addresses = [
        group.get_absolute_url(),
        reverse("groups", args=[collection.pk]),
        reverse("compare", args=[collection.pk]) + query + "&group=everyone",
        reverse("compare_within", args=[collection.pk]) + query,
    ]

    def queries(address):
        client.get(address)
        with CaptureQueriesContext(connection) as made:
            assert client.get(address).status_code == 200
        return len(made)

    before = [queries(address) for address in addresses]
    add_members(group, catalogue.others.member_ids)
    create_group(collection, "Third", Kind.DOCUMENT, group.member_ids)
    run_jobs()
    assert [queries(address) for address in addresses] == before


def test_a_web_process_ranks_without_heavy_libraries():
    program = (
        "import sys, django; django.setup(); import groups.urls, groups.methods.hscore;"
        "print(*{'torch', 'gensim', 'sklearn', 'lightgbm', 'numba'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert done.stdout.split() == []
