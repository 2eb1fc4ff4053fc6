"""Faults that must strike at an exact moment, so a worker's process brings them on itself.

A trap is a file in the site's data folder. The first process to reach its place takes it away.
"""

import os
import signal
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil
from django.conf import settings

IN_AN_IMPORT = 'INSERT INTO "corpus_document"'
WHILE_IT_FINDS_AUTHORS = 'FROM "corpus_authorship"'


def stop_process() -> None:
    os.kill(os.getpid(), signal.SIGSTOP)


def stop_worker() -> None:
    psutil.Process(os.getppid()).suspend()
    stop_process()


def dawdle() -> None:
    time.sleep(3 * settings.JOB_SILENCE_SECONDS)


def swell() -> None:
    assert b"x" * (1024 * settings.CELERY_WORKER_MAX_MEMORY_PER_CHILD)


ACTIONS = {action.__name__: action for action in (stop_process, stop_worker, dawdle, swell)}


class Trap:
    def __init__(self, home: Path) -> None:
        self.file, self.sprung = home / "trap", home / "sprung"

    def set(self, action: Callable[[], None], step: str, query: str) -> None:
        """It springs after such a query, in a step whose name begins so."""
        self.sprung.unlink(missing_ok=True)
        self.file.write_text(f"{action.__name__}\n{step}\n{query}")

    def caught(self) -> int | None:
        """The id of the process."""
        return int(self.sprung.read_text() or 0) if self.sprung.exists() else None

    def around(self, run_batch: Callable[[Any], None]) -> Callable[[Any], None]:
        from django.db import connection

        def run_past_the_trap(batch: Any) -> None:
            def watch(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
                result = execute(sql, *rest)
                self.spring(batch.step, sql)
                return result

            with connection.execute_wrapper(watch):
                run_batch(batch)

        return run_past_the_trap

    def spring(self, step: str, sql: str) -> None:
        try:
            action, its_step, query = self.file.read_text().split("\n")
            if not (step.startswith(its_step) and query in sql):
                return
            self.file.unlink()
        except (FileNotFoundError, ValueError):
            return
        self.sprung.write_text(str(os.getpid()))
        ACTIONS[action]()
