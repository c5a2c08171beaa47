import gc
import io
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from chengyu_site.storage_faults import advice_for


def main() -> None:
    """Run a management command. Without one, serve the site."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chengyu_site.settings")
    _write_any_text()
    # Importing and migrating make many objects and little garbage.
    gc.set_threshold(100_000)
    try:
        django.setup()
        execute_from_command_line(sys.argv if sys.argv[1:] else [*sys.argv, "serve"])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except Exception as error:
        advice = advice_for(error)
        if advice is None or "--traceback" in sys.argv:
            raise
        sys.exit(f"{advice}\n({str(error).strip()})")


def _write_any_text() -> None:
    """Whatever the locale: UTF-8 to files and programs, and to a terminal as much as it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
