import argparse
import os
import signal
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


def stop(name: str) -> None:
    """At once: Celery would wait for a job of hours, and running batches are safe to repeat."""
    from corpus.jobs.watch import sign_off

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    try:
        sign_off(name)
    finally:
        os._exit(0)


def stop_with_input(name: str) -> None:
    """End with the server that started us, however it ended."""
    os.read(sys.stdin.fileno(), 1)
    stop(name)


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
    processes = settings.WORKER_PROCESSES + SPARE_PROCESSES
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    return app.start(["--quiet", "worker", f"--concurrency={processes}", *options])
