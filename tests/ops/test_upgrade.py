import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from corpus.models import Job
from corpus.people.rows import movable
from groups.models import StoredRanking, StoredSegment, StoredSummary
from kpsite.boot import catch_up
from tests.factories import make_document, run_jobs, start_as_upgraded
from tests.ops.commands import embedded, kpsite, output_of
from tests.ops.store_site import STORED_SITES


def query(database, sql):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def database(tmp_path):
    shutil.unpack_archive(min(STORED_SITES.glob("*.zip")), tmp_path)
    return tmp_path / "kpsite.sqlite3"


@pytest.fixture
def older(database):
    """As if from a version that had no sessions yet."""
    query(database, "DROP TABLE django_session")
    query(database, "DELETE FROM django_migrations WHERE app = 'sessions'")
    return database


def test_the_embedded_database_is_copied_before_it_is_migrated(older, tmp_path):
    output_of(embedded(tmp_path), "manage", "migrate")
    [copy] = (tmp_path / "before-upgrade").iterdir()
    sessions = "SELECT count(*) FROM sqlite_master WHERE name = 'django_session'"
    assert (query(copy, sessions), query(older, sessions)) == ([(0,)], [(1,)])
    assert query(copy, "SELECT count(*) FROM annotation_judgement") == [(6,)]


def test_an_older_version_s_backup_is_upgraded_as_it_is_restored(older, tmp_path):
    backup = output_of(embedded(tmp_path), "backup", "-")
    said = output_of(embedded(tmp_path / "new"), "restore", "-", given=backup)
    assert said == b"Restored 1 collection, 4 documents, 2 users\n"
    assert query(tmp_path / "new" / "kpsite.sqlite3", "SELECT * FROM django_session") == []


def test_a_newer_version_s_database_is_left_alone(database, tmp_path):
    query(database, "INSERT INTO django_migrations VALUES (9999, 'corpus', '9999_later', '')")
    done = kpsite(embedded(tmp_path), "manage", "migrate")
    assert (done.returncode, b"newer kpsite" in done.stderr) == (1, True)


def test_what_an_older_version_made_is_made_again_and_nothing_else(collection):
    for name in ("Ann Lee", "Bo Chen"):
        make_document(collection, f"Tides by {name}", authors=[name])
    run_jobs()
    marks = {StoredSummary: "recipe", StoredRanking: "recipe", StoredSegment: "version"}
    for model, field in marks.items():
        catch_up()
        assert not Job.objects.active()
        assert model.objects.update(**{field: "old", "recipe": "old"})
        start_as_upgraded()
        run_jobs()
        assert not model.objects.filter(recipe="old")


def test_an_older_site_s_documents_are_indexed_as_it_is_migrated(database, tmp_path):
    output_of(embedded(tmp_path), "manage", "migrate")
    found = "SELECT rowid FROM extraction_search WHERE extraction_search MATCH 'bearing'"
    ids = f"SELECT external_id FROM corpus_document WHERE id IN ({found}) ORDER BY 1"
    assert query(database, ids) == [("p1",), ("p2",)]
    assert not query(database, "SELECT name FROM sqlite_master WHERE name LIKE 'corpus_search%'")


def test_an_older_merge_can_still_give_a_profile_back_to_its_account(database, tmp_path):
    moves = json.dumps({"2": {"corpus.Membership.person": [1], "opted out": [2]}})
    query(
        database,
        f"""INSERT INTO corpus_personchange
        (collection_id, person_id, kind, moves, summary, made_at, undone)
        SELECT collection_id, id, 'merge', '{moves}', '', '2025-01-01', 0 FROM corpus_person""",
    )
    roles = query(database, "SELECT id, user_id, role FROM corpus_membership")
    output_of(embedded(tmp_path), "manage", "migrate")
    [(moves,)] = query(database, "SELECT DISTINCT moves FROM corpus_personchange")
    assert json.loads(moves) == {"2": {"corpus.Seat.person": [1], "opted out": [2]}}
    assert "corpus.Seat.person" in movable()
    assert roles and query(database, "SELECT id, user_id, role FROM corpus_seat") == roles
