import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpus.jobs.batches import work_until_idle
from corpus.models import Job
from corpus.pipeline import changed
from groups import hierarchies
from groups.changes import create_group
from groups.knowledge import HIERARCHY, PEERS
from groups.models import Hierarchy, Kind
from tests.factories import make_document, run_jobs
from tests.groups.catalogue import FIELDS


@pytest.fixture
def page(collection, manager, client_of):
    client, address = client_of(manager), reverse("hierarchy", args=[collection.pk])

    def visit(query="", **files):
        uploads = {name: SimpleUploadedFile(*file) for name, file in files.items()}
        response = (
            client.post(address, uploads, follow=True) if files else client.get(address + query)
        )
        return response.getvalue().decode()

    return visit


def test_groups_get_hscore_by_themselves_and_a_manager_sees_the_training(
    catalogue, collection, page, monkeypatch
):
    assert "Nothing has been learned yet" in page()
    monkeypatch.setattr(hierarchies, "FEWEST_DOCUMENTS", 18)
    changed(collection, PEERS)
    run_jobs()
    assert catalogue.learning.rankings.filter(method="hscore").count() == 6
    assert "right on branches that it did not learn from" in page()
    assert "<svg" in page("?download=accuracy")
    assert page("?download=pairs").startswith("\ufeffparent,child,is_child,held_out")
    make_document(collection)
    run_jobs()
    assert Job.objects.filter(key=HIERARCHY).count() == 1


@pytest.fixture
def is_queued(catalogue, collection, monkeypatch):
    collection.groups.all().delete()
    monkeypatch.setattr(hierarchies, "FEWEST_DOCUMENTS", 18)
    changed(collection, PEERS)
    run_jobs()
    return collection.jobs.filter(key=HIERARCHY).exists


def test_nothing_is_learned_until_there_is_a_group(catalogue, collection, is_queued):
    assert not is_queued()
    create_group(collection, "All", Kind.DOCUMENT, catalogue.documents().ids())
    assert is_queued()


def test_one_of_the_team_who_asks_for_hscore_has_it_learned(
    catalogue, collection, is_queued, published, viewer, client, client_of
):
    address, member = catalogue.people["Ada"].get_absolute_url(), client_of(viewer)
    assert 'value="hscore"' in member.get(address).text
    assert 'value="hscore"' not in client.get(address, {"method": "hscore"}).text
    assert not is_queued()
    for _ in range(2):
        page = member.get(address, {"method": "hscore"}).text
        assert "has not been learned yet" in page
        assert "Learn the hierarchy" in page
    assert collection.jobs.filter(key=HIERARCHY).count() == 1
    run_jobs()
    assert "Distinctive phrases" in member.get(address, {"method": "hscore"}).text


def test_it_learns_from_an_uploaded_hierarchy_and_vectors(catalogue, collection, page):
    topics = [topics for courses in FIELDS.values() for topics in courses]
    contents = "".join(f"{first}\n  {second}\n  {third}\n" for first, second, third in topics)
    words, numbers = sorted(set(contents.split())), np.random.default_rng(0)
    vectors = "".join(f"{word} {' '.join(map(str, numbers.normal(size=8)))}\n" for word in words)
    page(topics=("contents.txt", contents.encode()), vectors=("own.txt", vectors.encode()))
    run_jobs()
    assert "pairs from contents.txt" in page()
    assert "<td>sanitation</td><td>cholera</td>" in page("?q=cholera")
    assert catalogue.documents().knowledge.hierarchy.vectors.matrix.shape[1] == 8

    page(vectors=("broken.txt", b"these are not vectors\nat all\n"))
    work_until_idle()
    assert "The earlier model, shown here, stays in use." in page()
    assert "word vectors from own.txt" in page()


def test_a_hierarchy_with_a_cycle_is_refused_at_once(page):
    answer = page(topics=("loop.csv", b"parent,child\nmaths,algebra\nalgebra,maths\n"))
    assert "cycle" in answer
    assert not Hierarchy.objects.exists()
    assert not Job.objects.exists()
