"""A batch that has lost its claim writes nothing.

A step does nothing for this. Each commit on its connection first locks the batch's row, under the
claim, and is rolled back if there is none. So a claim cannot pass on between the check and the
commit, and yet nobody who cancels a job or takes a batch over has to wait for its step.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from corpus.jobs.steps import Cancelled
from corpus.models import Batch

WRITES = re.compile(r"\s*(INSERT|UPDATE|DELETE)\b", re.IGNORECASE)
_is_lifted = ContextVar("is_lifted", default=False)


@contextmanager
def fenced(batch: Batch) -> Iterator[None]:
    database = connections[DEFAULT_DB_ALIAS]
    commit = database.commit
    # Whoever has the row locked is taking the claim away, and may be waiting for our locks.
    claimed = Batch.objects.filter(pk=batch.pk, claim=batch.claim)
    locked = claimed.select_for_update(skip_locked=True)

    def commit_if_claimed() -> None:
        try:
            if not (_is_lifted.get() or locked.exists()):
                raise Cancelled
        except BaseException:
            database.rollback()
            raise
        commit()

    # Django has no hook that runs before a commit.
    vars(database)["commit"] = commit_if_claimed
    try:
        with database.execute_wrapper(_in_a_transaction):
            yield
    finally:
        del vars(database)["commit"]


def _in_a_transaction(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """A lone write would be committed by the database itself, past the check."""
    if context["connection"].in_atomic_block or not WRITES.match(sql):
        return execute(sql, params, many, context)
    with transaction.atomic():
        result, cursor = execute(sql, params, many, context), context["cursor"]
        if cursor.description:
            # SQLite cannot commit before the ids that an insert returns have been read.
            rows = cursor.fetchall()
            cursor.fetchall, cursor.fetchone = lambda: rows, lambda: next(iter(rows), None)
    return result


@contextmanager
def unfenced() -> Iterator[None]:
    """For the one write that deletes the batch's own row, and its claim with it."""
    token = _is_lifted.set(True)
    try:
        yield
    finally:
        _is_lifted.reset(token)
