"""Whether work can go on: what `/healthz` asks, beside whether a worker lives."""

from celery import current_app
from django.conf import settings
from django.db import OperationalError, connection, transaction
from kombu.exceptions import KombuError

LONGEST_LOCK_SECONDS = 5


def broker_answers() -> bool:
    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except (KombuError, OSError):
        return False
    return True


def writes_are_held_up() -> bool:
    """Whether one transaction has kept the others waiting for seconds, as a stalled one does."""
    seconds = min(LONGEST_LOCK_SECONDS, settings.JOB_SILENCE_SECONDS / 3)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity waiting JOIN pg_stat_activity holding "
                "ON holding.pid = ANY(pg_blocking_pids(waiting.pid)) "
                "WHERE waiting.datname = current_database() AND waiting.wait_event_type = 'Lock' "
                "AND holding.state <> 'active' "
                "AND holding.state_change < now() - make_interval(secs => %s)",
                [seconds],
            )
            return cursor.fetchone() is not None
        usual = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
        cursor.execute(f"PRAGMA busy_timeout = {round(1000 * seconds)}")
        try:
            with transaction.atomic():
                return False
        except OperationalError:
            return True
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
