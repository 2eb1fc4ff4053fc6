import argparse
import os
import signal
import sys
import threading
import time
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
    from corpus.jobs.watch import sign_off

    kill_children()
    try:
        sign_off(name)
    finally:
        os._exit(0)


def stop_with_input(name: str) -> None:
    """End with the server that started us, however it ended."""
    os.read(sys.stdin.fileno(), 1)
    stop(name)


def restart_when_stuck(name: str) -> None:
    """With the embedded broker, Celery's idle processes wait under one lock.

    One that is killed while it holds the lock leaves all the others waiting for ever.
    """
    from corpus.jobs.claiming import heartbeat_seconds
    from corpus.jobs.watch import leaves_work_waiting

    seen: set[psutil.Process] = set()
    while True:
        time.sleep(heartbeat_seconds() / 2)
        children = set(psutil.Process().children())
        seen |= children
        if seen != children and leaves_work_waiting(name):
            kill_children()
            os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def run(args: argparse.Namespace) -> int:
    start_django()
    from celery.exceptions import SecurityWarning
    from celery.signals import worker_shutting_down
    from django.conf import settings

    from corpus.jobs.waking import SPARE_PROCESSES
    from corpus.jobs.watch import is_alive_here, new_name, start_watching
    from kpsite.celery import app

    if args.check:
        with database_errors():
            return 0 if is_alive_here() else 1
    warnings.simplefilter("ignore", SecurityWarning)
    name = new_name()
    # Celery takes the signal over once it has started.
    signal.signal(signal.SIGTERM, lambda *_: stop(name))
    worker_shutting_down.connect(lambda **_: stop(name), weak=False)
    start_watching(name, settings.WORKER_PROCESSES)
    if args.until_input_ends:
        threading.Thread(target=stop_with_input, args=[name], daemon=True).start()
    if settings.CELERY_BROKER_URL.startswith("filesystem"):
        threading.Thread(target=restart_when_stuck, args=[name], daemon=True).start()
    processes = settings.WORKER_PROCESSES + SPARE_PROCESSES
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return app.start(["--quiet", "worker", f"--concurrency={processes}", *options])
