"""Starting Django, for the commands that need the database."""

import os


def start_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kpsite.settings")
    django.setup()


def open_database() -> None:
    """Start Django and bring the database up to date."""
    start_django()
    from django.core.management import call_command
    from django.db import OperationalError

    from corpus.errors import InputError

    try:
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    except OperationalError as error:
        raise InputError(f"cannot open the database: {str(error).splitlines()[0]}") from error
