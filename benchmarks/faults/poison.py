"""No real document is known to kill a worker, so one is made to."""

import os
import signal
from typing import Any

from django.apps import AppConfig
from django.conf import settings

from benchmarks.faults.traps import Trap

DEADLY = "deadly"


class Poison(AppConfig):
    name = "benchmarks.faults"

    def ready(self) -> None:
        from corpus.jobs import batches
        from corpus.models import Document

        batches.run_batch = Trap(settings.KPSITE_HOME).around(batches.run_batch)  # type: ignore[assignment]

        as_record = Document.as_record

        def as_record_or_die(document: Document) -> Any:
            if document.external_id == DEADLY and "KPSITE_WORKER_NAME" in os.environ:
                os.kill(os.getpid(), signal.SIGKILL)
            return as_record(document)

        Document.as_record = as_record_or_die  # type: ignore[method-assign, assignment]
