"""Batches outlive upgrades, because they hold a step's name and not its place."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module

import pytest
from django.conf import settings

from corpus.jobs.steps import function_of
from tests.ops.commands import embedded, output_of
from tests.ops.store_site import STORED_SITES
from tests.shared_data import ROOT

[MIGRATION] = (ROOT / "corpus" / "migrations").glob("*_step_names.py")
NAMES = import_module(f"corpus.migrations.{MIGRATION.stem}").NAMES
STATES = {"queued": "waiting", "running": "waiting", "failed": "failed", "cancelled": "cancelled"}


def test_a_worker_knows_every_step():
    apps = [app for app in settings.INSTALLED_APPS if (ROOT / app).is_dir()]
    source = "".join(path.read_text() for app in apps for path in (ROOT / app).rglob("*.py"))
    names = re.findall(r'^@step\("([^"]+)"', source, re.MULTILINE)
    code = (
        "import sys; from kpsite.boot import start_django; start_django(); "
        "from corpus.jobs.steps import function_of; [function_of(name) for name in sys.argv[1:]]"
    )
    assert names
    subprocess.run([sys.executable, "-c", code, *names], check=True, cwd=ROOT)


def test_each_old_path_leads_to_a_step():
    assert all(function_of(name) for name in NAMES.values() if name)


def add_job(database, path, state, items=(), **params):
    """As 0.1.0 and 0.2.0 stored one."""
    job = database.execute(
        "INSERT INTO corpus_job (collection_id, title, link, params, key, after, state, total, "
        "done, failed, error, created_at) SELECT min(id), ?, '', ?, '', '[]', ?, 0, 0, 0, '', "
        "'2026-01-01' FROM corpus_collection",
        [f"{path} {state}", json.dumps(params), state],
    )
    database.execute(
        "INSERT INTO corpus_batch (job_id, function, items, model, stage, state, attempts, "
        "interruptions, claim, worker, error) VALUES (?, ?, ?, '', 0, ?, 0, 0, '', '', '')",
        [job.lastrowid, path, json.dumps(list(items)), state],
    )


@pytest.fixture(params=sorted(STORED_SITES.glob("*.zip")), ids=lambda path: path.stem)
def database(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    with closing(sqlite3.connect(tmp_path / "kpsite.sqlite3", isolation_level=None)) as opened:
        yield opened


def test_an_older_site_s_batches_are_named(database, tmp_path):
    for path in NAMES:
        for state in STATES:
            add_job(database, path, state)
    output_of(embedded(tmp_path), "manage", "migrate")
    rows = database.execute(
        "SELECT title, job.state, step, batch.state FROM corpus_job job "
        "LEFT JOIN corpus_batch batch ON job_id = job.id"
    )
    found = {title: tuple(rest) for title, *rest in rows}
    for path, name in NAMES.items():
        for before, after in STATES.items():
            expected = (after, name, after) if name else ("done", None, None)
            assert found[f"{path} {before}"] == expected


@pytest.mark.parametrize("state", STATES)
def test_an_older_site_s_job_goes_on(database, tmp_path, state):
    [(report,)] = database.execute("SELECT min(id) FROM evaluation_report")
    add_job(database, "evaluation.reports.starting.plan", state, report=report)
    output_of(embedded(tmp_path), "manage", "migrate")
    work = (
        "from corpus.jobs import batches, control, workers; "
        "control.retry_job(Job.objects.get(title__startswith='evaluation.').pk); "
        "workers.restart_jobs(); batches.work_until_idle()"
    )
    output_of(embedded(tmp_path), "manage", "shell", "-c", work)
    found = "SELECT state, failed, done > 0 FROM corpus_job WHERE title LIKE 'evaluation.%'"
    assert database.execute(found).fetchall() == [("done", 0, 1)]
