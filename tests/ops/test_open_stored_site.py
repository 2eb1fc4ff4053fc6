"""Every release's data folder must open, whole, in every later version."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from django.conf import global_settings
from django.core.files.storage import default_storage
from django.urls import reverse

from annotation.gold import gold_of
from annotation.models import Judgement
from corpus.models import Authorship, Collection, User
from groups.models import Correction
from kpsite.backups import restore_backup
from kpsite.boot import catch_up
from tests.factories import run_jobs
from tests.ops.commands import embedded, output_of
from tests.ops.store_site import PASSWORD, STORED_SITES, VECTORS

RELEASES = sorted(STORED_SITES.glob("*.zip"))


def row_counts(database):
    with closing(sqlite3.connect(database)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {
            name: connection.execute(f"SELECT count(*) FROM {name}").fetchone()[0]
            for [name] in tables.fetchall()
        }


def test_a_release_is_stored():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_it_opens_and_moves_here(release, tmp_path, transactional_db, client, settings):
    """On PostgreSQL, this is also the move from one kind of database to the other."""
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    shutil.unpack_archive(release, tmp_path)
    before = row_counts(tmp_path / "kpsite.sqlite3")
    output_of(embedded(tmp_path), "manage", "migrate")
    after = row_counts(tmp_path / "kpsite.sqlite3")
    assert not [table for table in before.keys() & after.keys() if after[table] < before[table]]

    output_of(embedded(tmp_path), "backup", tmp_path / "backup.zip")
    restore_backup(tmp_path / "backup.zip")
    catch_up()
    run_jobs()

    collection = Collection.objects.get(name="Coast and rivers")
    assert User.objects.get(username="anna").check_password(PASSWORD)
    assert Judgement.objects.count() == 6
    [item] = gold_of(collection, f"version:{collection.gold_versions.get().pk}").items
    assert {phrase.lower() for phrase in item.phrases} == {"tidal turbines", "rotor bearings"}
    assert collection.documents.get(external_id="p3").edited == {"title": "Flood warnings"}
    assert Authorship.objects.get(disowned=True).person.name == "Bo Chen"
    assert len(collection.groups.get(name="Engineers").member_ids) == 3
    with default_storage.open(
        collection.runs.exclude(vectors_file="").get().vectors_file.name
    ) as f:
        assert f.read() == VECTORS

    client.post(reverse("login"), {"username": "maria", "password": PASSWORD})
    shown = {
        Correction.objects.get().person.get_absolute_url(): "marine energy",
        f"{reverse('documents', args=[collection.pk])}?q=ceramic": "Rotor bearings",
        collection.groups.get().get_absolute_url(): "Cy Okafor",
        collection.campaigns.get().get_absolute_url(): "First round",
        collection.reports.get().get_absolute_url(): "Precision, recall and F1",
    }
    for address, text in shown.items():
        assert text in client.get(address).text, address
