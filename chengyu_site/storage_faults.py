"""Telling the failures of a disk or a database, which an operator can mend, from bugs."""

import errno
import sqlite3
from enum import Enum

from django.db import OperationalError


class Fault(Enum):
    FULL = "The disk is full. Free some space and try again; nothing that was saved is lost."
    UNWRITABLE = (
        "A file could not be written. Check the free space and the permissions of its folder; "
        "CHENGYU_DATA_DIR chooses the data folder."
    )
    DAMAGED = "The database is damaged. Put a backup in its place with the restore command."
    UNPREPARED = "The database is not set up. Start the site once, or run the prepare command."
    UNAVAILABLE = "The database does not answer. Check that it is running, and DATABASE_URL."


_BY_ERRNO = dict.fromkeys([errno.ENOSPC, errno.EDQUOT], Fault.FULL) | dict.fromkeys(
    [errno.EACCES, errno.EROFS, errno.EFBIG, errno.ENOTDIR, errno.EEXIST], Fault.UNWRITABLE
)
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: Fault.FULL,
    sqlite3.SQLITE_IOERR: Fault.UNWRITABLE,
    sqlite3.SQLITE_READONLY: Fault.UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: Fault.UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: Fault.DAMAGED,
    sqlite3.SQLITE_NOTADB: Fault.DAMAGED,
    sqlite3.SQLITE_BUSY: Fault.UNAVAILABLE,
}
_BY_SQLSTATE = {"53100": Fault.FULL, "25006": Fault.UNWRITABLE, "42P01": Fault.UNPREPARED}


def fault_behind(error: BaseException | None) -> Fault | None:
    """The deepest cause counts: a full disk also fails whatever tidies up after it."""
    if error is None:
        return None
    return fault_behind(error.__cause__ or error.__context__) or _fault_of(error)


def advice_for(error: BaseException) -> str | None:
    fault = fault_behind(error)
    return fault.value if fault else None


def _fault_of(error: BaseException) -> Fault | None:
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno or 0)
    if isinstance(error, sqlite3.Error):
        if str(error).startswith("no such table"):
            return Fault.UNPREPARED
        # The low byte is the primary result code.
        return _BY_SQLITE_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, OperationalError) and not isinstance(error.__cause__, sqlite3.Error):
        return Fault.UNAVAILABLE
    return _BY_SQLSTATE.get(getattr(error, "sqlstate", None) or "")
