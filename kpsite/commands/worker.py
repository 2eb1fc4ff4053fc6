import argparse
import os
import signal
import sys
import threading
import warnings

from kpsite.boot import start_django


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "KPSITE_WORKER_PROCESSES sets how many batches it runs at once."
    parser.add_argument("--until-input-ends", action="store_true", help=argparse.SUPPRESS)


def stop_with_input(name: str) -> None:
    """End with the server that started us, however it ended. Running batches are safe to repeat."""
    from corpus.jobs.watch import sign_off

    os.read(sys.stdin.fileno(), 1)
    try:
        sign_off(name)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def run(args: argparse.Namespace) -> None:
    start_django()
    from celery.exceptions import SecurityWarning
    from django.conf import settings

    from corpus.jobs.watch import start_watching
    from kpsite.celery import app

    warnings.simplefilter("ignore", SecurityWarning)
    name = start_watching(settings.WORKER_PROCESSES)
    if args.until_input_ends:
        threading.Thread(target=stop_with_input, args=[name], daemon=True).start()
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.start(["--quiet", "worker", f"--concurrency={settings.WORKER_PROCESSES}", *options])
