import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from extraction.arrays import pack
from extraction.methods import METHODS
from extraction.models import PhraseUse, Run
from tests.factories import make_document, run_jobs


@pytest.fixture
def start(collection, manager, client_of):
    def post(method, **settings):
        url = f"{reverse('run_new', args=[collection.pk])}?method={method}"
        return client_of(manager).post(url, settings, follow=True)

    return post


@pytest.fixture
def document(collection):
    abstract = "Seed banks store wheat. Cold vaults keep the seed banks dry."
    make_document(collection, "Seed banks", abstract=abstract, keyphrases=["seed banks"])
    return make_document(collection, keyphrases=["tidal turbines"])


def test_every_method_runs_and_is_shown_beside_the_others(start, document, viewer, client_of):
    for method in METHODS:
        start(method, top="3")
    run_jobs()
    started = document.results.filter(run__is_automatic=False)
    assert {r.run.method: len(r.keyphrases) for r in started} == dict.fromkeys(METHODS, 3)
    page = client_of(viewer).get(reverse("document_methods", args=[document.pk])).text
    assert all(method.label in page for method in METHODS.values())


def test_a_method_that_learns_records_its_documents(start, document, collection):
    make_document(collection, "Without gold")
    start("kea")
    learned = Run.objects.get(method="kea").learned_from
    assert document.pk in learned and len(learned) == 2


def test_uploaded_vectors_are_used(start, document):
    vectors = SimpleUploadedFile("glove.txt", b"tidal 1 0\nturbines 1 0.1\nisland 0 1\n")
    start("rva", vectors_file=vectors)
    run_jobs()
    result = document.results.get(run__is_automatic=False)
    assert result.provenance["settings"]["vectors"] == "file"
    assert "tidal turbine" in result.keyphrases[0]["key"]


def test_bad_settings_are_named_and_start_nothing(start, document):
    assert "Dimensions must be" in start("rva", dimensions="0").text
    assert "Choose a vectors file" in start("rva", vectors="file", vectors_file="words.txt").text
    assert not Run.objects.filter(is_automatic=False)


def test_a_new_default_takes_over_the_phrases_and_follows_the_documents(
    start, document, collection, manager, client_of
):
    start("singlerank", top="1")
    run_jobs()
    run = Run.objects.get(method="singlerank")
    client_of(manager).post(reverse("run_default", args=[run.pk]))
    later = make_document(collection, "Wave power")
    run_jobs()
    assert Run.objects.default_of(collection) == run
    assert later.results.filter(run=run).exists()
    assert PhraseUse.objects.filter(run=run).count() == collection.documents.count()


def test_a_ranker_learned_under_another_release_cannot_become_the_default(
    document, collection, manager, client_of
):
    run_jobs()
    old = collection.runs.create(name="Old", method="ranker", model=pack(version=np.array("0")))
    answer = client_of(manager).post(reverse("run_default", args=[old.pk]))
    assert "Learn it again" in answer.text
    assert Run.objects.default_of(collection).is_automatic
