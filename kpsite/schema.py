"""The state of the database's schema, and the copy that is taken before it changes."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from common.errors import InputError

Migration = tuple[str, str]


def applied_migrations() -> list[Migration]:
    return sorted(MigrationLoader(connection).applied_migrations)


def known(migrations: Iterable[Migration], holder: str) -> list[Migration]:
    """Older code would misread, or damage, what a newer version has written."""
    loader = MigrationLoader(None)
    replaced = {old for squash in loader.replacements.values() for old in squash.replaces}
    wanted = set(migrations) - replaced
    if unknown := wanted - set(loader.graph.nodes):
        raise InputError(
            f"{holder} was written by a newer kpsite (migration {'.'.join(min(unknown))}). "
            "Upgrade kpsite to open it."
        )
    return sorted(wanted)


def models_after(migrations: list[Migration]) -> list[type[Model]]:
    """As they were then, so that a backup can be made before an upgrade and restored after it."""
    state = MigrationLoader(None).project_state(migrations)
    return list(state.apps.get_models(include_auto_created=True))


def check_waiting_keys(action: str, *_: object) -> None:
    """A restore migrates in one transaction, and PostgreSQL alters no table that awaits a check."""
    if action == "apply_start" and connection.vendor == "postgresql":
        connection.check_constraints()


def migrate_to(targets: list[Migration] | None = None) -> None:
    """Forwards only, and by default all the way."""
    executor = MigrationExecutor(connection, check_waiting_keys)
    graph, applied = executor.loader.graph, executor.loader.applied_migrations
    targets = targets or graph.leaf_nodes()
    path = dict.fromkeys(step for target in targets for step in graph.forwards_plan(target))
    executor.migrate(targets, [(graph.nodes[step], False) for step in path if step not in applied])


def drop_tables() -> None:
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    cascade = " CASCADE" * (connection.vendor == "postgresql")
    with connection.cursor() as cursor:
        # In this order, SQLite's search table comes before its parts, and takes them with it.
        for table in sorted(connection.introspection.table_names()):
            if table.startswith(ours):
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")


def prepare_to_migrate() -> Path | None:
    """The copy of the embedded database, if it holds anything and is about to change."""
    executor = MigrationExecutor(connection)
    is_used = bool(known(executor.loader.applied_migrations, "This database"))
    is_behind = bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
    return copy_embedded() if is_used and is_behind and connection.vendor == "sqlite" else None


def copy_embedded() -> Path:
    source = Path(connection.settings_dict["NAME"])
    folder = source.parent / "before-upgrade"
    folder.mkdir(mode=0o700, exist_ok=True)
    # Named by its schema, so that an upgrade which fails again and again does not fill the disk.
    copy = folder / f"{source.stem}-{len(applied_migrations()):04}.sqlite3"
    draft = copy.with_suffix(".draft")
    try:
        with closing(sqlite3.connect(draft)) as target:
            connection.connection.backup(target)
        draft.replace(copy)
    except sqlite3.Error as error:
        raise InputError(f"cannot copy the database before upgrading it: {error}") from error
    finally:
        draft.unlink(missing_ok=True)
    return copy
