import os
import shutil
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

import pytest
from django.conf import settings as django_settings
from django.db import connection
from django.test import Client
from hypothesis import settings as hypothesis_settings

from corpus import pipeline
from corpus.models import Collection, Role, Worker
from extraction.results import KEYPHRASES
from tests.factories import make_user
from tests.shared_data import ROOT

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker("browser")
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker(
            "django_db"
        ):
            item.add_marker("database")


@pytest.fixture
def collection(db):
    return Collection.objects.create(name="Papers")


@pytest.fixture
def manager(collection):
    return make_user("maria", collection, Role.MANAGER)


@pytest.fixture
def curator(collection):
    return make_user("carlos", collection, Role.CURATOR)


@pytest.fixture
def annotator(collection):
    return make_user("anna", collection, Role.ANNOTATOR)


@pytest.fixture
def viewer(collection):
    return make_user("victor", collection, Role.VIEWER)


@pytest.fixture
def outsider(db):
    return make_user("otto", Collection.objects.create(name="Elsewhere"), Role.MANAGER)


@pytest.fixture
def without_keyphrases(monkeypatch):
    """They take most of an import's time, with all that is made from them."""
    kept = tuple(each for each in pipeline.declared() if getattr(each, "name", "") != KEYPHRASES)
    monkeypatch.setattr(pipeline, "declared", lambda: kept)


@pytest.fixture
def client_of():
    def signed_in_client(user):
        client = Client()
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in_client


@pytest.fixture
def wait_until():
    def wait(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "gave up waiting"
            time.sleep(0.1)
        return result

    return wait


@pytest.fixture
def worker_environment(transactional_db):
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        url = f"sqlite:///{name}"
    else:
        url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    return os.environ | {
        "DATABASE_URL": url,
        "DJANGO_SETTINGS_MODULE": "tests.worker_settings",
        "KPSITE_WORKER_PROCESSES": "1",
        "PYTHONPATH": str(ROOT),
    }


@pytest.fixture
def impatient(worker_environment, settings):
    settings.JOB_SILENCE_SECONDS = 2
    worker_environment["KPSITE_JOB_SILENCE_SECONDS"] = "2"


@pytest.fixture
def start_worker(worker_environment, wait_until):
    """Starts a real Celery worker on the test database."""
    command, processes = [sys.executable, "-m", "kpsite", "worker"], []

    def start():
        others = Worker.objects.exclude(name__in=[each.name for each in Worker.objects.all()])
        processes.append(subprocess.Popen(command, env=worker_environment, start_new_session=True))
        wait_until(others.exists)
        return processes[-1]

    yield start
    for process in processes:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def worker(start_worker):
    return start_worker()


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def browse(chromium, live_server, transactional_db, client_of):
    """`browse(user)` is a signed-in page in a profile of its own. Script errors fail the test."""
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    def open_page(user=None, **options):
        context = chromium.new_context(base_url=live_server.url, **options)
        context.set_default_timeout(60_000)
        contexts.append(context)
        if user:
            name = django_settings.SESSION_COOKIE_NAME
            value = client_of(user).cookies[name].value
            context.add_cookies([{"name": name, "value": value, "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", note)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not [error for error in errors if not error.startswith("htmx:")]
