import argparse
import os
import secrets
import signal
import socket
import sys
import threading
import warnings
from contextlib import suppress

import psutil

from kpsite.boot import database_errors, start_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "KPSITE_WORKER_PROCESSES sets how many batches it runs at once."
    parser.add_argument(
        "--check", action="store_true", help="only exit with 0 if a worker on this machine is alive"
    )
    parser.add_argument("--until-input-ends", action="store_true", help=argparse.SUPPRESS)


def kill_children() -> None:
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()


def stop(name: str) -> None:
    """At once: Celery would wait for a job of hours, and running batches are safe to repeat."""
    from corpus.jobs.workers import sign_off

    kill_children()
    try:
        sign_off(name)
    finally:
        os._exit(0)


def stop_with_input(name: str) -> None:
    """End with the server that started us, however it ended."""
    os.read(sys.stdin.fileno(), 1)
    stop(name)


def machine() -> str:
    """It begins each worker's name, of which PostgreSQL keeps only so much."""
    return f"{socket.gethostname()[:40]}-"


def check() -> int:
    start_django()
    from corpus.models import Worker

    with database_errors():
        return 0 if Worker.objects.alive().filter(name__startswith=machine()).exists() else 1


def run(args: argparse.Namespace) -> int:
    if args.check:
        return check()
    name = os.environ["KPSITE_WORKER_NAME"] = machine() + secrets.token_hex(4)
    start_django()
    from celery.exceptions import SecurityWarning
    from celery.signals import worker_shutting_down
    from django.conf import settings

    from corpus.jobs.queues import BATCHES, SMALL_JOBS, SPARE_PROCESSES, SpareConsumer
    from corpus.jobs.workers import Watcher
    from kpsite.celery import app

    warnings.simplefilter("ignore", SecurityWarning)
    # Celery takes the signal over once it has started.
    signal.signal(signal.SIGTERM, lambda *_: stop(name))
    worker_shutting_down.connect(lambda **_: stop(name), weak=False)
    Watcher(name, settings.WORKER_PROCESSES).start()
    if args.until_input_ends:
        threading.Thread(target=stop_with_input, args=[name], daemon=True).start()
    app.steps["consumer"].add(SpareConsumer)
    options = [
        f"--concurrency={settings.WORKER_PROCESSES + SPARE_PROCESSES}",
        f"--queues={BATCHES},{SMALL_JOBS}",
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
    return app.start(["--quiet", "worker", *options])
