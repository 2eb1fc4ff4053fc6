import io
import json
import threading
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone

from common.errors import InputError
from corpus.models import Collection, Document, Worker
from extraction.models import Run
from extraction.search import search_documents
from kpsite import backups
from kpsite.backups import dump_rows, restore_backup
from tests.factories import make_document
from tests.ops.commands import embedded, kpsite

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def run(collection, manager, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    make_document(collection, "Wörter, “quotes”\nand 😀", authors=["Ann Lee"], year=2020)
    vectors = ContentFile(b"tide 1 0\n", "words.txt")
    return Run.objects.create(collection=collection, vectors_file=vectors, model=b"\0\xff")


def backup():
    file = io.BytesIO()
    assert backups.write_backup(file) == []
    return file


def everything():
    return {model: list(dump_rows(model)) for model in apps.get_models(include_auto_created=True)}


def with_entry(file, name, change):
    changed = io.BytesIO()
    with ZipFile(file) as old, ZipFile(changed, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return changed


def stored_files(settings):
    return [path.read_bytes() for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_every_row_and_file_comes_back_and_new_rows_follow(run, collection, settings):
    before, file = everything(), backup()
    collection.delete()
    assert stored_files(settings) == []
    Collection.objects.create(name="Made since")
    restore_backup(file, replace=True)
    assert everything() == before
    assert Run.objects.get().vectors_file.read() == b"tide 1 0\n"
    assert search_documents(Document.objects.all(), "bearings").count() == 1
    assert make_document(Collection.objects.get()).pk > Document.objects.earliest("pk").pk


def test_it_holds_one_moment_and_holds_no_writer_up(run, collection, monkeypatch):
    def write():
        make_document(collection, "Too late")
        connection.close()

    def dump_while_others_write(model):
        if model._meta.label == "corpus.Document":
            writer = threading.Thread(target=write)
            writer.start()
            writer.join()
        return dump_rows(model)

    monkeypatch.setattr(backups, "dump_rows", dump_while_others_write)
    assert b"Too late" not in ZipFile(backup()).read("tables/corpus.document.jsonl")
    assert Document.objects.count() == 2


def test_data_is_not_overwritten_unasked_or_under_a_running_site(run):
    file = backup()
    with pytest.raises(InputError, match=r"^this site already holds data; --replace"):
        restore_backup(file)
    Worker.objects.create(name="one", processes=1, seen_at=timezone.now())
    with pytest.raises(InputError, match=r"^a worker is running"):
        restore_backup(file, replace=True)


def test_a_damaged_backup_changes_nothing(run, settings):
    before = everything()
    damaged = with_entry(backup(), "tables/extraction.run.jsonl", lambda rows: rows[:-9])
    with pytest.raises(InputError, match="damaged"):
        restore_backup(damaged, replace=True)
    assert everything() == before
    assert stored_files(settings) == [b"tide 1 0\n"]


def test_a_newer_version_s_backup_is_refused(run):
    def newer(text):
        return json.dumps(json.loads(text) | {"migrations": [["corpus", "9999_later"]]})

    with pytest.raises(InputError, match="newer kpsite"):
        restore_backup(with_entry(backup(), backups.MANIFEST, newer), replace=True)


def test_an_empty_data_folder_is_not_passed_off_as_a_backup(tmp_path):
    done = kpsite(embedded(tmp_path / "mistyped"), "backup", tmp_path)
    assert (done.returncode, b"nothing to back up" in done.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["mistyped"]
