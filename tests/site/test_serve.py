"""`kpsite serve`, as a person starts it."""

import os
import re
import signal
import socket
import subprocess
import sys
from urllib.error import URLError
from urllib.request import urlopen

import psutil
import pytest

from benchmarks.servers import free_port

SERVE = [sys.executable, "-m", "kpsite", "serve"]


@pytest.fixture
def environment(tmp_path):
    ours = ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_SETTINGS_MODULE")
    inherited = {name: value for name, value in os.environ.items() if name not in ours}
    return inherited | {
        "KPSITE_HOME": str(tmp_path),
        "KPSITE_PORT": str(free_port()),
        "KPSITE_WORKER_PROCESSES": "1",
    }


def answers(url):
    try:
        return urlopen(url).status == 200
    except URLError:
        return False


def test_it_serves_with_a_worker_and_ctrl_c_stops_both(environment, wait_until):
    command = [*SERVE, "--demo"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = "".join(server.stdout.readline() for _ in range(3))
            address, link = re.findall(r"http://\S+", printed)
            assert address == f"http://127.0.0.1:{environment['KPSITE_PORT']}/"
            assert b"Create the first account" in urlopen(link).read()
            wait_until(lambda: answers(f"{address}healthz"))
            family = psutil.Process(server.pid).children(recursive=True)
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0

    def lives(process):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    assert family
    wait_until(lambda: not any(map(lives, family)), seconds=10)


def refusal(environment):
    done = subprocess.run(SERVE, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def test_a_port_in_use_gets_a_plain_message(environment):
    with socket.create_server(("127.0.0.1", int(environment["KPSITE_PORT"]))):
        assert "is in use" in refusal(environment)


@pytest.mark.parametrize(
    "name", ["KPSITE_PORT", "KPSITE_PUBLIC_URL", "DATABASE_URL", "CELERY_BROKER_URL"]
)
def test_a_wrong_setting_is_named(environment, name):
    assert name in refusal(environment | {name: "nonsense"})
