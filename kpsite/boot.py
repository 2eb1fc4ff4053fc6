"""Starting Django, for the commands that need the database."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from common.errors import InputError

M_ARENA_MAX = -8


def start_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kpsite.settings")
    django.setup()


@contextmanager
def database_errors(failure: str = "cannot open the database") -> Iterator[None]:
    from django.db import DatabaseError

    try:
        yield
    except DatabaseError as error:
        raise InputError(f"{failure}: {str(error).splitlines()[0]}") from error


def open_database() -> None:
    """Start Django and bring the database up to date."""
    start_django()
    from django.core.management import call_command

    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def catch_up() -> None:
    """Start the jobs that an upgrade calls for."""
    from corpus.models import Collection
    from corpus.pipeline import reconcile

    for collection in Collection.objects.all():
        reconcile(collection)


def share_one_heap() -> None:
    """glibc gives each thread a heap, which keeps as much as its largest request ever needed."""
    import ctypes
    import platform

    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def get_ready(url: str) -> str:
    """What any web server does before it serves. Returns what to tell its operator."""
    from corpus.team import first_account_path

    share_one_heap()
    with database_errors():
        catch_up()
        path = first_account_path()
    return f"Create the first account with this one-time link:\n  {url}{path}\n" if path else ""
