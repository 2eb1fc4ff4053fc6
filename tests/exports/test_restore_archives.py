import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.db.models import JSONField
from django.urls import reverse

from annotation.claims import efforts_in, next_annotation
from annotation.gold import changes_since, gold_of
from annotation.items import peer_use
from annotation.opinions import agreement_in
from common.errors import InputError
from corpus.documents import delete_document, edit_document
from corpus.imports.intake import store_records
from corpus.jobs.batches import claim_batch, run_batch
from corpus.jobs.control import cancel_job, retry_job
from corpus.models import Collection, Document, Job, Role, Seat, User
from corpus.people.decisions import disown, merge, opt_out, undo
from evaluation.models import Lesson
from evaluation.reports.job import repeat_report
from extraction.arrays import pack
from extraction.methods import Settings
from extraction.models import Phrase
from extraction.recipes import extractor_of
from extraction.runs import start_run
from groups.learning import save_tuning
from groups.methods.contrast_model import shipped_model
from groups.models import Hierarchy
from kpsite.archive import restore
from kpsite.archive.accounts import hand_over, stand_ins_in
from kpsite.archive.tables import COLLECTION, LEFT_OUT, TABLES
from tests.exports.archives import members_of, packed, restored
from tests.factories import make_document, make_user, run_jobs
from tests.worked_collection import add_member_campaign

OUR_APPS = ("corpus", "extraction", "groups", "annotation", "evaluation", "kpsite")


def test_every_model_is_archived_or_left_out_for_a_reason():
    models = apps.get_models(include_auto_created=True)
    ours = {model._meta.label for model in models if model._meta.app_label in OUR_APPS}
    archived = {table.model._meta.label for table in (COLLECTION, *TABLES)}
    left_out = set(" ".join(LEFT_OUT.values()).split())
    assert (ours - archived, archived & left_out) == (left_out, set())
    assert not [label for label in left_out if hasattr(apps.get_model(label), "human_work")]


def test_every_field_that_could_hide_an_id_is_declared():
    earlier = {User, Collection}
    for table in TABLES:
        earlier.add(table.model)
        fields = table.fields.values()
        as_json = {each.name for each in fields if isinstance(each, JSONField)}
        assert as_json | set(table.inline) == set(table.shapes)
        assert {each.related_model for each in fields if each.is_relation} <= earlier, table.name
        wide = {each.name for each in fields if each.get_internal_type() == "BigIntegerField"}
        assert wide <= set(table.mentions) <= set(table.fields)
        assert bool(table.kind_at) >= all(
            name in table.fields and table.fields[name].null for name in ("document", "person")
        )


@pytest.fixture
def everything(world, manager, annotator):
    collection, documents, people = world.collection, world.documents, world.people
    world.people_campaign, world.people_gold = add_member_campaign(world, annotator)
    collection.stop_phrases, collection.description = "peer review", "Our courses"
    collection.save()
    edit_document(documents[3].pk, {"title": "Regression\u2028🌊"})
    delete_document(documents[1])
    disown(people["Elif"], documents[7])
    opt_out(people["Dmitri"])
    collection.staff.create(person=people["Ada"], name="Ada Lindqvist", department="Computing")
    merge(people["Bruno"], [people["Ada"]], manager)
    kea = start_run(collection, "kea", Settings())
    model, learned_from = shipped_model().to_bytes(), {"document": [documents[2].pk]}
    tuning = save_tuning(collection, "Ours", model=model, learned_from=learned_from)
    Lesson.objects.create(
        collection=collection, gold=world.report.gold, trials=[], run=kea, tuning=tuning
    )
    vectors = SimpleUploadedFile("v.txt", b"tide 0.1 0.2\n")
    Hierarchy.objects.create(collection=collection, vectors_file=vectors, seed=7)
    run_jobs()
    return world


def seen_by(browser, collection):
    """What a person can download. None of it is read through the archive's own code."""
    asked = [("keyphrases", {}), ("profiles", {}), ("documents", {})]
    asked += [("profiles", {"group": group.pk}) for group in collection.groups.all()]
    sources = ["supplied", "reviewed", *(f"version:{v.pk}" for v in collection.gold_versions.all())]
    asked += [("gold", {"source": source, "format": "jsonl"}) for source in sources]
    responses = [browser.get(reverse(f"export_{n}", args=[collection.pk]), q) for n, q in asked]
    assert {response.status_code for response in responses} == {200}
    return [response.getvalue() for response in responses]


def test_a_restored_collection_compares_equal(everything, manager, client_of):
    original, browser = everything.collection, client_of(manager)
    archive = browser.get(reverse("export_archive", args=[original.pk])).getvalue()
    upload = {"archive": SimpleUploadedFile("papers.kpsite", archive)}
    browser.post(reverse("archive_restore"), upload)
    run_jobs()
    copy = Collection.objects.get(name=original.name, pk__gt=original.pk)

    before, after = members_of(original), members_of(copy)
    assert after.pop("accounts.json").replace(b" (archived)", b"") == before.pop("accounts.json")
    assert after == before
    assert len([name for name, content in before.items() if not content]) <= 5
    assert seen_by(browser, copy) == seen_by(browser, original)
    assert Phrase.objects.filter(collection=copy).exists()

    # The ids inside JSON and bytes lead to the copy's own rows.
    kea, own = copy.runs.get(method="kea"), set(copy.documents.values_list("pk", flat=True))
    assert set(kea.learned_from) == own and extractor_of(kea).extract(Document().as_record()).notice
    assert set(copy.tunings.get().learned_from["document"]) < own
    gold = gold_of(copy, copy.reports.get().gold)
    assert [item.document_id for item in changes_since(copy, gold.items).texts] == [None]
    assert repeat_report(copy.reports.get()).names == everything.report.names
    item, twin = (c.items.exclude(peers=None).earliest("pk") for c in (original, copy))
    assert peer_use(twin, ["machine learning"]) == peer_use(item, ["machine learning"])
    assert copy.hierarchy.vectors_file.read() == b"tide 0.1 0.2\n"
    undo(copy.person_changes.get())
    run_jobs()
    assert copy.people.get(name="Ada Lindqvist").corrections.get().phrase == "teaching machines"
    records = [document.as_record() for document in original.documents.filter(edited={})]
    assert store_records(copy, records, "again").tally["unchanged"] == len(records)


def test_work_keeps_its_names_and_can_be_handed_back(world, annotator, outsider, client_of):
    campaign, _ = add_member_campaign(world, annotator)
    Collection.objects.update(published=True)
    members = members_of(world.collection)
    assert annotator.password.encode() not in b"".join(members.values())
    copy = restored(members, outsider)
    assert not copy.published and not copy.seats.exists()
    assert not annotator.annotations.filter(item__collection=copy).exists()
    anna, ben, maria = stand_ins_in(copy)
    assert (anna.username, anna.is_active, anna.has_usable_password()) == (
        *("anna (archived)", False, False),
    )
    assert copy.people.get(name="Ada Lindqvist").corrections.get().made_by == maria

    newcomer = make_user("anna.berg", copy, Role.ANNOTATOR)
    Seat.objects.create(collection=copy, user=outsider, role=Role.MANAGER)
    url, browser = reverse("archived_accounts", args=[copy.pk]), client_of(outsider)
    assert browser.post(url, {"archived": anna.pk, "user": annotator.pk}).status_code == 404
    browser.post(url, {"archived": anna.pk, "user": newcomer.pk})
    assert not newcomer.annotations.exists()
    browser.post(url, {"archived": anna.pk, "user": newcomer.pk, "agreed": True})
    assert newcomer.annotations.count() == 3 and list(stand_ins_in(copy)) == [ben, maria]
    run_jobs()
    assert next_annotation(copy.campaigns.get(name=campaign.name), newcomer).shown
    hand_over(copy, ben, newcomer)
    assert ben.annotations.count() == 2


def test_a_restored_campaign_lists_each_annotator_once(world, manager):
    copy = restored(members_of(world.collection), manager)
    campaign = copy.campaigns.get(name="First round")

    def listed():
        return [(effort.name, effort.finished) for effort in efforts_in(campaign)]

    assert listed() == [("anna (archived)", 2), ("ben (archived)", 2)]
    newcomer = make_user("anna.berg", copy, Role.ANNOTATOR)
    campaign.annotators.add(newcomer)
    hand_over(copy, stand_ins_in(copy).first(), newcomer)
    assert listed() == [("anna.berg", 2), ("ben (archived)", 2)]
    assert list(agreement_in(campaign, None).pairs) == [("anna.berg", "ben")]


def test_a_ranker_of_another_version_is_kept_but_is_not_the_default(collection):
    make_document(collection)
    run_jobs()
    collection.runs.update(is_default=False)
    model = pack(version=np.array("older"))
    collection.runs.create(name="Learned", method="ranker", model=model, is_default=True)
    copy = restored(members_of(collection))
    assert [(run.name, run.is_default) for run in copy.runs.all()] == [
        ("Ranker", True),
        ("Learned", False),
    ]


@pytest.mark.parametrize("count", ["attempts", "interruptions"])
def test_a_restore_that_was_killed_starts_again_cleanly(collection, outsider, count):
    make_document(collection)
    job = restore.start_restoring(
        SimpleUploadedFile("a.kpsite", packed(members_of(collection))), outsider
    )
    job.collection.documents.create(title="Left by the first attempt")
    Job.objects.filter(pk=job.pk).update(params=job.params | {"begun": True})
    job.batches.update(**{count: 1})
    run_jobs()
    assert [document.title for document in job.collection.documents.all()] == ["Tidal turbines"]


@pytest.mark.parametrize("is_retried", [False, True])
def test_a_cancelled_restore_is_taken_back(transactional_db, collection, outsider, is_retried):
    make_document(collection)
    file = SimpleUploadedFile("a.kpsite", packed(members_of(collection)))
    run_jobs()
    job = restore.start_restoring(file, outsider)

    def cancel():
        cancel_job(job.pk)
        connection.close()

    def cancel_midway(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql.startswith('INSERT INTO "corpus_document"'):
            transaction.on_commit(lambda: pool.submit(cancel).result())
        return result

    with ThreadPoolExecutor(1) as pool, connection.execute_wrapper(cancel_midway):
        run_batch(claim_batch())
    assert job.collection.documents.exists()
    if is_retried:
        retry_job(job.pk)
    run_jobs()
    assert job.collection.documents.count() == is_retried


def test_nothing_can_be_added_that_a_failing_restore_would_take_with_it(collection, outsider):
    file = SimpleUploadedFile("a.kpsite", packed(members_of(collection)))
    job = restore.start_restoring(file, outsider)
    with pytest.raises(InputError, match=r"once “Restore a\.kpsite” has ended"):
        make_document(job.collection)
    run_jobs()
    assert make_document(job.collection).pk


def test_the_command_restores_into_another_installation(collection, tmp_path, monkeypatch):
    make_document(collection)
    (file := tmp_path / "papers.kpsite").write_bytes(packed(members_of(collection)))
    monkeypatch.setenv("KPSITE_HOME", str(tmp_path / "home"))
    for variable in ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_SETTINGS_MODULE"):
        monkeypatch.delenv(variable, raising=False)
    command = [sys.executable, "-m", "kpsite", "import", "Copy", file]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "Copy: restored, with 1 document\n")
