"""Running a batch under a heartbeat, and recording how it ended."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, InterfaceError, OperationalError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from common.errors import InputError
from corpus.jobs import outcomes
from corpus.jobs.claiming import claim_batch, heartbeat_seconds
from corpus.jobs.steps import Cancelled
from corpus.models import Batch

logger = logging.getLogger(__name__)


@contextmanager
def heartbeat(batch: Batch) -> Iterator[None]:
    over = threading.Event()

    def beat() -> None:
        while not over.wait(heartbeat_seconds()):
            with suppress(Error):
                claimed = Batch.objects.filter(pk=batch.pk, claim=batch.claim)
                claimed.update(heartbeat_at=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def run_batch(batch: Batch) -> None:
    try:
        with heartbeat(batch):
            following = import_string(batch.function)(batch.job, batch.items)
    except Cancelled:
        pass
    except InputError as error:
        outcomes.fail(batch, str(error))
    except (OperationalError, InterfaceError) as error:
        logger.warning("%s will be tried again: %s", batch, error)
        connection.close_if_unusable_or_obsolete()
        outcomes.try_again(batch, f"The database failed: {error}.")
    except OSError as error:
        logger.warning("%s failed: %s", batch, error)
        outcomes.fail(batch, f"The worker's machine reported: {error}")
    except Exception as error:
        # Work on something that was deleted meanwhile breaks in many ways, and none is a fault.
        if Batch.objects.filter(pk=batch.pk, claim=batch.claim).exists():
            logger.exception("%s failed", batch)
        outcomes.fail(batch, f"Unexpected {type(error).__name__}: {error}")
    else:
        outcomes.succeed(batch, following or ())


def work_until_idle() -> None:
    while batch := claim_batch():
        run_batch(batch)
