"""A backup is one zip file: the database, and the secret key without which guests lose their sessions."""

import os
import shutil
import sqlite3
import zipfile
import zlib
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.utils import timezone

from chengyu_site.database import postgresql, schema, sqlite
from chengyu_site.database.scratch import scratch_folder
from chengyu_site.secret_key import KEY_FILE
from chengyu_site.storage_faults import Fault, fault_behind

SQLITE_FILE, POSTGRESQL_FILE = "chengyu.sqlite3", "chengyu.sql"


def backup_folder() -> Path:
    folder = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    return folder


def dated(name: str) -> str:
    return f"{name}-{timezone.localtime():%Y%m%d-%H%M%S}"


def back_up(target: Path) -> Path:
    """Safe while serving. The file appears only when it is whole, and only its owner can read it."""
    with scratch_folder(target.parent) as scratch:
        engine, name = (
            (sqlite, SQLITE_FILE) if connection.vendor == "sqlite" else (postgresql, POSTGRESQL_FILE)
        )
        dump, draft = scratch / name, scratch / "backup.zip"
        engine.dump(dump)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            archive.write(dump, name)
            if not os.environ.get("CHENGYU_SECRET_KEY"):
                archive.writestr(KEY_FILE, settings.SECRET_KEY)
        draft.chmod(0o600)
        _flush(draft)
        return draft.replace(target)


def restore(source: Path) -> Path | None:
    """Replace the database with a backup's. Returns where what it held is kept, if it held anything."""
    with scratch_folder(settings.DATA_DIR) as scratch:
        dump = _unpack(source, scratch)
        kept = _keep_present_database()
        if connection.vendor == "sqlite":
            sqlite.replace_with(dump)
        elif dump.name == SQLITE_FILE:
            postgresql.load_sqlite(dump)
        else:
            postgresql.load_dump(dump)
        if (key := scratch / KEY_FILE).exists():
            key.replace(settings.DATA_DIR / KEY_FILE)
    return kept


def _unpack(source: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(source) as archive:
            for name in {SQLITE_FILE, POSTGRESQL_FILE, KEY_FILE}.intersection(archive.namelist()):
                path = Path(archive.extract(name, folder))
                path.chmod(0o600)
                _flush(path)
        if (folder / SQLITE_FILE).exists():
            sqlite.check_and_upgrade(folder / SQLITE_FILE)
            return folder / SQLITE_FILE
    except (zipfile.BadZipFile, zlib.error, EOFError, sqlite3.DatabaseError) as error:
        raise CommandError(f"{source} is damaged or is no backup ({error}). Nothing was changed.") from error
    if not (folder / POSTGRESQL_FILE).exists():
        raise CommandError(f"{source} holds no database of this site. Nothing was changed.")
    if connection.vendor == "sqlite":
        raise CommandError(f"{source} is a backup of PostgreSQL. Set DATABASE_URL to restore it.")
    return folder / POSTGRESQL_FILE


def _keep_present_database() -> Path | None:
    try:
        return back_up(backup_folder() / f"{dated('before-restore')}.zip") if schema.has_tables() else None
    except DatabaseError as error:
        if fault_behind(error) != Fault.DAMAGED:
            raise
    folder = backup_folder() / dated("damaged")
    folder.mkdir()
    for path in filter(Path.exists, sqlite.files()):
        shutil.copy(path, folder)
    return folder


def _flush(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())
