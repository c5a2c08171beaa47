"""Bringing the tables to this release's shape, wholly or not at all."""

from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor


def has_tables() -> bool:
    return bool(MigrationExecutor(connection).loader.applied_migrations)


def pending_migrations() -> list[str]:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    known = {*loader.disk_migrations, *(key for m in loader.disk_migrations.values() for key in m.replaces)}
    for app, name in loader.applied_migrations:
        if app in loader.migrated_apps and (app, name) not in known:
            raise CommandError(
                f"The database comes from a later release (it has the migration {app}.{name}). "
                "Install that release, or restore a backup that this one made."
            )
    return [str(migration) for migration, _ in executor.migration_plan(loader.graph.leaf_nodes())]


def migrate() -> None:
    """In one transaction: Django alone can be killed between making a table and noting that it did."""
    # SQLite changes tables only with its foreign keys off, and cannot switch them inside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        call_command("migrate", interactive=False, verbosity=0)
