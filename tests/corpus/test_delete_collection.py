from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from common.human_work import Loss
from corpus.jobs import deletion
from corpus.jobs.batches import claim_batch, fail
from corpus.jobs.workers import restart_jobs
from corpus.models import Collection, Document, Job, State, User
from kpsite.backups import restore_backup
from tests.factories import make_document, run_jobs
from tests.ops.store_site import STORED_BACKUPS


def test_it_is_hidden_at_once_from_everybody(collection, manager, client_of, client):
    document = make_document(collection)
    Collection.objects.update(published=True)
    admin = client_of(User.objects.create_superuser("admin"))
    client_of(manager).post(reverse("collection_delete", args=[collection.pk]))
    assert Document.objects.exists()
    [job] = Job.objects.active()
    for visitor in (client_of(manager), admin):
        assert "Papers" not in visitor.get("/").text
        for each in (collection, document, job):
            assert visitor.get(each.get_absolute_url()).status_code == 404
    assert client.get(reverse("directory", args=[collection.pk])).status_code == 302
    run_jobs()
    assert not Collection._base_manager.exists()


def test_all_that_it_holds_goes_a_few_rows_at_a_time(transactional_db, monkeypatch):
    restore_backup(STORED_BACKUPS / "0.2.0.zip")
    run_jobs()
    doomed, other = Collection.objects.get(), Collection.objects.create(name="Other")
    kept = make_document(other)
    assert Loss.of(doomed).work
    monkeypatch.setattr(deletion, "ROWS_A_WRITE", 3)
    monkeypatch.setattr(deletion, "BLOBS_A_WRITE", 3)
    monkeypatch.setattr(deletion, "SECONDS_A_BATCH", 0.05)
    run = doomed.runs.create(name="Own", method="rva", vectors_file=ContentFile("tide 1", "v.txt"))
    deletion.start_deleting(doomed)
    counts = []

    def count_rows(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql.startswith("DELETE"):
            counts.append(context["cursor"].rowcount)
        return result

    with connection.execute_wrapper(count_rows):
        run_jobs()
    assert max(counts) == 3
    assert (list(Collection._base_manager.all()), list(Document.objects.all())) == ([other], [kept])
    assert not default_storage.exists(run.vectors_file.name)


def test_a_deletion_that_failed_is_tried_again(collection):
    deletion.start_deleting(collection)
    fail(claim_batch(), "The disk is full.")
    assert Job.objects.get().state == State.FAILED
    Job.objects.update(finished_at=timezone.now() - timedelta(hours=1))
    restart_jobs()
    run_jobs()
    assert not Collection._base_manager.exists()
