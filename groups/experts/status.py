"""What the search page says while it cannot yet search by meaning."""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from corpus.models import Job, State
from corpus.people.refresh import PEOPLE_JOB
from groups.experts.encoders import encoder_version
from groups.experts.indexing import ENCODING_JOB, FETCH_JOB, INDEX_JOB, refresh_index
from groups.experts.loading import load_index
from groups.search.fetching import OFF, encoder_name
from groups.store.scope import Scope

QUIET = timedelta(hours=1)


class Status(NamedTuple):
    is_indexed: bool
    by_meaning: bool
    is_off: bool = False
    job: Job | None = None


def status_of(scope: Scope) -> Status:
    index, _ = load_index(scope.collection)
    version = encoder_version()
    status = Status(bool(len(index.ids)), bool(version) and index.is_encoded_by(version))
    if status.by_meaning or scope.public:
        return status
    is_off = status.is_indexed and encoder_name() == OFF
    return status._replace(is_off=is_off, job=None if is_off else _job(scope))


def _job(scope: Scope) -> Job | None:
    """A member's visit starts the work if an upgrade or a new encoder has left it undone."""
    jobs = scope.collection.jobs.filter(key__in=[PEOPLE_JOB, INDEX_JOB, FETCH_JOB, ENCODING_JOB])
    if active := jobs.active().last():
        return active
    if not jobs.filter(created_at__gt=timezone.now() - QUIET).exists() and scope.members().exists():
        return refresh_index(scope.collection)
    last = jobs.filter(key__in=[FETCH_JOB, ENCODING_JOB]).first()
    return last if last and last.state != State.DONE else None
