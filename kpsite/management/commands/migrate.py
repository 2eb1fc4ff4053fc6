from typing import Any

from django.core.management.commands import migrate

from kpsite.boot import database_errors
from kpsite.schema import prepare_to_migrate


class Command(migrate.Command):
    """Django's own, after a copy of the embedded database has been taken."""

    def handle(self, *args: Any, **options: Any) -> None:
        only_looks = options["plan"] or options["check_unapplied"] or options["prune"]
        with database_errors():
            if not only_looks and (copy := prepare_to_migrate()):
                self.stderr.write(f"The database as it was before this upgrade is kept as {copy}")
            super().handle(*args, **options)
