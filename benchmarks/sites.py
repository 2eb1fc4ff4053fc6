"""Whole sites made of real processes on loopback, and their users."""

import atexit
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
import requests

from benchmarks.common import KPSITE
from benchmarks.servers import free_port
from kpsite import environment
from kpsite.boot import start_django

T = TypeVar("T")
GUNICORN = (sys.executable, "-m", "gunicorn", "--config", "python:kpsite.gunicorn")
CSRF_TOKEN = "t" * 32


def start_driver() -> None:
    """Start Django here too, to set sites up and to look into their databases."""
    home = tempfile.mkdtemp(prefix="kpsite-driver-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "KPSITE_PUBLIC_URL"):
        os.environ.pop(name, None)
    os.environ.update(
        KPSITE_HOME=home, KPSITE_ENCODER="off", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1"
    )
    # With one key, a session that is opened here is valid on every site.
    os.environ["KPSITE_SECRET_KEY"] = secrets.token_urlsafe(50)
    # So that being told to stop also stops the sites.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    start_django()


def wait_until(condition: Callable[[], T], seconds: float = 600, pause: float = 0.1) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up after {seconds:.0f} seconds")
        time.sleep(pause)
    return result


def family_of(process: subprocess.Popen[bytes] | psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    return []


def kill(processes: Sequence[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(signal.SIGKILL)


class Site:
    """Its processes write to `log`, and end with the `with` block."""

    def __init__(self, home: Path, log: Path, **variables: str) -> None:
        self.home, self.log, port = home, log, free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.variables = {"KPSITE_HOME": str(home), "KPSITE_PORT": str(port)} | variables
        self.processes: list[subprocess.Popen[bytes]] = []
        home.mkdir(parents=True, exist_ok=True)

    def __enter__(self) -> Self:
        self.look_inside()
        return self

    def __exit__(self, *_: object) -> None:
        from django.db import connections

        for process in self.processes:
            self.stop(process)
        connections.close_all()

    def look_inside(self) -> None:
        """Point this process's models at the site's database."""
        from django.db import connections

        connections.close_all()
        database = environment.database(self.home, self.variables.get("DATABASE_URL", ""))
        connections.settings.update(connections.configure_settings({"default": database}))
        connections["default"] = connections.create_connection("default")

    def start(self, *command: str) -> subprocess.Popen[bytes]:
        with self.log.open("ab") as log:
            variables = os.environ | self.variables
            process = subprocess.Popen(command, env=variables, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def start_worker(self, niceness: int = 0) -> subprocess.Popen[bytes]:
        return self.start("nice", "-n", str(niceness), *KPSITE, "worker")

    def start_web(self) -> subprocess.Popen[bytes]:
        return self.start(*GUNICORN)

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        if process.poll() is None:
            kill(family_of(process))
        process.wait()

    def answers(self) -> bool:
        with suppress(requests.RequestException):
            return Visitor(self).get("/login/").ok
        return False


class Visitor:
    def __init__(self, site: Site, user: Any = None) -> None:
        from django.conf import settings
        from django.test import Client

        self.site, self.user, self.http = site, user, requests.Session()
        self.http.trust_env = False
        self.http.cookies.set(settings.CSRF_COOKIE_NAME, CSRF_TOKEN)
        if user:
            client, name = Client(), settings.SESSION_COOKIE_NAME
            client.force_login(user, "django.contrib.auth.backends.ModelBackend")
            self.http.cookies.set(name, client.cookies[name].value)

    def get(self, path: str) -> requests.Response:
        return self.http.get(self.site.url + path, timeout=120, allow_redirects=False)

    def post(self, path: str, files: Any = None, **values: object) -> requests.Response:
        return self.http.post(
            self.site.url + path,
            data=values,
            files=files,
            headers={"X-CSRFToken": CSRF_TOKEN},
            timeout=120,
            allow_redirects=False,
        )

    def decide(self, path: str, **command: str) -> requests.Response:
        """As the workbench sends a decision."""
        return self.post(path, user=self.user.pk, commands=json.dumps([command]))
