"""Every release's backup must restore, whole, in every later version."""

from zipfile import ZipFile

import pytest
from django.apps import apps

from corpus.models import Collection, User
from evaluation.reports.results import ReportResults
from kpsite.backups import entry_of, restore_backup
from kpsite.boot import catch_up
from tests.factories import run_jobs
from tests.ops.store_site import STORED_BACKUPS


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_every_row_arrives_and_its_pages_read(release, transactional_db, client_of):
    restore_backup(path := STORED_BACKUPS / f"{release}.zip")
    with ZipFile(path) as file:
        # A table's first line names its columns.
        stored = {name: file.read(name).count(b"\n") - 1 for name in file.namelist()}
    for model in apps.get_models(include_auto_created=True):
        assert model._base_manager.count() >= stored.get(entry_of(model), 0), model

    catch_up()
    run_jobs()
    collection, client = Collection.objects.get(), client_of(User.objects.get(username="maria"))
    assert collection.gold_versions.count() == collection.reports.count() == 4
    for version in collection.gold_versions.all():
        assert "tidal turbines" in client.get(version.get_absolute_url()).text.lower()
    for report in collection.reports.all():
        assert ReportResults(report).scored
        assert "Precision, recall and F1" in client.get(report.get_absolute_url()).text
