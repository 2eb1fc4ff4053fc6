from unittest.mock import patch

import numpy as np
from django.urls import reverse
from django.utils import timezone

from corpus.documents import edit_document
from corpus.imports.intake import store_record
from corpus.jobs.batches import work_until_idle
from corpus.models import State
from corpus.pipeline import IMPORT_JOB, rebuild
from corpus.readers.record import Record
from extraction.arrays import pack
from extraction.models import Phrase, Result, StoredAnalysis
from extraction.ranker.scores import Model
from extraction.results import KEYPHRASES
from kpsite.boot import catch_up
from tests.factories import make_document, run_jobs

SEEDS = "Seed banks store wheat. Seed banks stay cold, and the wheat lasts for decades."


def keys_of(document, method="ranker"):
    return [found["key"] for found in document.results.get(run__method=method).keyphrases]


def test_new_documents_get_the_ranker_rva_and_an_analysis(collection):
    document = make_document(collection)
    run_jobs()
    assert keys_of(document)[0] == "tidal turbine"
    assert any("tidal" in key for key in keys_of(document, "rva"))
    assert StoredAnalysis.objects.get().digest == document.digest
    assert document.results.get(run__is_default=True).provenance["method"] == "ranker"


def test_only_a_changed_document_is_ranked_again(collection):
    changed, untouched = make_document(collection), make_document(collection)
    run_jobs()
    untouched.results.update(notice="left alone")
    edit_document(changed.pk, {"title": "Seed banks", "abstract": SEEDS})
    run_jobs()
    assert keys_of(changed)[0] == "seed bank"
    assert {result.notice for result in untouched.results.all()} == {"left alone"}


def test_stop_phrases_take_effect_by_themselves(collection, manager, client_of):
    document = make_document(collection)
    run_jobs()
    assert "rotor bearing" in keys_of(document)
    url = reverse("collection_settings", args=[collection.pk])
    client_of(manager).post(url, {"name": "Papers", "stop_phrases": "Rotor Bearings\r\n"})
    run_jobs()
    assert not any("rotor bearing" in key for key in keys_of(document) + keys_of(document, "rva"))


def test_texts_without_phrases_get_a_notice_and_the_rest_goes_on(collection):
    empty = make_document(collection, "", abstract="")
    stopped = make_document(collection, "", abstract="It is what it is, and so it was.")
    foreign = make_document(
        collection, "", abstract="风力发电机把海风变成电力。海上风电场越来越多。"
    )
    good = make_document(collection)
    work_until_idle()
    notices = dict(Result.objects.filter(run__is_default=True).values_list("document", "notice"))
    assert "no text" in notices[empty.pk]
    assert "No phrases" in notices[stopped.pk]
    assert "not supported" in notices[foreign.pk]
    assert notices[good.pk] == ""


def test_a_phrase_has_a_page_with_its_documents(collection, viewer, client_of):
    make_document(collection, "Tidal turbines at sea")
    leaver = make_document(collection, "Tidal turbines <i>ashore</i>")
    make_document(collection, "Seed banks", abstract=SEEDS)
    run_jobs()
    client = client_of(viewer)
    page = client.get(reverse("phrase", args=[collection.pk]), {"text": "Tidal-Turbine"}).text
    assert "at sea" in page and "&lt;i&gt;ashore" in page and "Seed banks" not in page
    assert (
        "idal turbines"
        in client.get(reverse("phrases", args=[collection.pk]), {"q": "turbines"}).text
    )
    edit_document(leaver.pk, {"title": "Seed banks", "abstract": SEEDS})
    run_jobs()
    counts = dict(Phrase.objects.values_list("key", "documents"))
    assert counts["seed bank"] == 2 and "tidal turbine" not in counts


def test_a_ranker_learned_under_another_version_gives_way_after_an_upgrade(collection):
    document = make_document(collection)
    run_jobs()
    collection.runs.update(is_default=False)
    model = pack(version=np.array("older"))
    learned = collection.runs.create(name="Learned", method="ranker", model=model, is_default=True)
    catch_up()
    run_jobs()
    assert collection.runs.get(is_default=True).is_automatic
    assert collection.runs.filter(pk=learned.pk).exists()
    assert document.phrase_uses.filter(run__is_default=True, key="tidal turbine").exists()


def test_a_typed_text_does_not_wait_for_a_running_import_but_imported_ones_do(collection):
    collection.jobs.create(key=IMPORT_JOB, state=State.RUNNING, served_at=timezone.now())
    imported = make_document(collection)
    typed, _ = store_record(collection, Record(title="Seed banks", abstract=SEEDS))
    run_jobs()
    assert keys_of(typed)[0] == "seed bank"
    assert not imported.results.exists()


def test_the_ranker_scores_a_document_once_for_its_list_and_its_analysis(collection):
    make_document(collection)
    with patch.object(Model, "score", autospec=True, side_effect=Model.score) as score:
        run_jobs()
    assert StoredAnalysis.objects.count() == score.call_count == 1


def test_the_ranker_s_run_leaves_the_analysis_that_a_pass_of_its_own_would(collection, monkeypatch):
    document = make_document(collection)
    monkeypatch.setattr("extraction.results.analyse", None)
    run_jobs()
    by_the_way = bytes(StoredAnalysis.objects.get().data)
    monkeypatch.undo()
    StoredAnalysis.objects.all().delete()
    rebuild(collection, KEYPHRASES)
    run_jobs()
    assert bytes(StoredAnalysis.objects.get(document=document).data) == by_the_way
