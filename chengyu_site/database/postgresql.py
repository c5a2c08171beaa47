"""Dumping and filling a PostgreSQL database."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from django.apps import apps
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.backends.postgresql.client import DatabaseClient
from django.db.models import Model
from django.db.utils import ConnectionHandler

from chengyu_site.database import schema
from chengyu_site.environment import SQLITE

SOURCE = "source"
# pg_dump 17 and later write this whatever the server, and older servers reject it.
NEWER_SETTING = b"SET transaction_timeout = 0;\n"


def dump(path: Path) -> None:
    _run("pg_dump", "--no-owner", "--no-privileges", f"--file={path}")


def load_dump(path: Path) -> None:
    # The dump's own --clean would trip over the tables of a later release.
    once = ["--single-transaction", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]
    with path.open("rb") as lines, tempfile.NamedTemporaryFile(dir=path.parent) as portable:
        portable.writelines(line for line in lines if line != NEWER_SETTING)
        portable.flush()
        _run("psql", *once, f"--command={_drop_tables()}", f"--file={portable.name}")


def load_sqlite(path: Path) -> None:
    """Replace everything with the rows of a SQLite file that has this release's tables."""
    source = ConnectionHandler({"default": {}, SOURCE: {"ENGINE": SQLITE, "NAME": str(path)}})[SOURCE]
    connections[SOURCE] = source
    models = apps.get_models(include_auto_created=True)
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(_drop_tables())
            schema.migrate()
            # Migrating has made rows of its own, such as the permissions.
            connection.check_constraints()
            cursor.execute(f"TRUNCATE {_quoted([model._meta.db_table for model in models])}")
            for model in models:
                _copy_rows(model)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
            cursor.execute("ANALYZE")
    finally:
        source.close()
        del connections[SOURCE]


def _copy_rows(model: type[Model]) -> None:
    """With COPY, because saving through the model would stamp the rows with today's date."""
    fields = model._meta.local_concrete_fields
    rows = model._base_manager.using(SOURCE).values_list(*(field.attname for field in fields))
    statement = (
        f"COPY {_quoted([model._meta.db_table])} ({_quoted([str(f.column) for f in fields])}) FROM STDIN"
    )
    target = connections["default"]
    with target.cursor() as cursor, target.wrap_database_errors, cursor.copy(statement) as copy:
        for row in rows.iterator():
            copy.write_row([f.get_db_prep_save(value, target) for f, value in zip(fields, row, strict=True)])


def _drop_tables() -> str:
    tables = connection.introspection.table_names()
    if tables and "django_migrations" not in tables:
        raise CommandError("DATABASE_URL names a database with another program's tables. Make an empty one.")
    return f"DROP TABLE {_quoted(tables)} CASCADE" if tables else "SELECT"


def _quoted(names: list[str]) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def _run(program: str, *options: str) -> None:
    if not shutil.which(program):
        raise CommandError(f"{program} is missing. Install PostgreSQL's client, as new as its server.")
    [_, *arguments], secrets = DatabaseClient.settings_to_cmd_args_env(connection.settings_dict, [])
    environment = {**os.environ, **(secrets or {})}
    done = subprocess.run(
        [program, *options, *arguments], env=environment, capture_output=True, errors="replace"
    )
    if done.returncode:
        raise CommandError(f"{program} failed: {done.stderr.strip()}")
