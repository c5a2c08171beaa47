"""Reads an upload in a process of its own, at low priority and within limits, so that no page waits for it.

This module is also that process. It sets up only as much of Django as the readers need, to start quickly.
"""

import logging
import os
import pickle
import resource
import signal
import subprocess
import sys
from collections.abc import Set
from typing import TYPE_CHECKING

import django
from django.conf import settings
from django.utils.translation import activate, get_language
from django.utils.translation import gettext as _

if TYPE_CHECKING:
    from quiz.papers.importing import Reading

NICENESS = 10
MAX_CPU_SECONDS = 60
# On a busy server the reader gets a small share of a core.
MAX_SECONDS = 150
# What it may allocate. The code of Python and its libraries makes up the rest of 300 MB.
MAX_DATA_BYTES = 260 * 1024 * 1024

logger = logging.getLogger(__name__)


def read_apart(source: bytes | str, idioms: Set[str]) -> "Reading":
    """Like `read_file` for bytes and `read_text` for text."""
    from quiz.papers.importing import ImportRefused

    paths = {"LOCALE_PATHS": settings.LOCALE_PATHS, "CONTENT_DIR": settings.CONTENT_DIR}
    job = pickle.dumps((source, idioms, get_language(), paths))
    # openpyxl imports numpy, which reserves memory for a thread on each core.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    too_long = _("Reading it took too long. Split the file, or try again when the site is less busy.")
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=job,
            capture_output=True,
            env=environment,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise ImportRefused(too_long) from error
    if child.returncode == -signal.SIGKILL:
        raise ImportRefused(too_long)
    if child.returncode:
        logger.error("Reading an upload failed:\n%s", child.stderr.decode(errors="replace")[-3000:])
        raise ImportRefused(_("It could not be read. Copy the questions into a new file, or paste them."))
    outcome = pickle.loads(child.stdout)
    if isinstance(outcome, ImportRefused):
        raise outcome
    return outcome


def _main() -> None:
    source, idioms, language, paths = pickle.load(sys.stdin.buffer)
    settings.configure(INSTALLED_APPS=["quiz.idioms"], LOGGING_CONFIG=None, **paths)
    django.setup()
    activate(language or "en")
    from quiz.papers.importing import ImportRefused, read_file, read_text
    from quiz.papers.importing.limits import too_bulky
    from quiz.papers.importing.old_office import modernised

    # Only now, so that a small paper is not kept waiting on a busy server.
    os.nice(NICENESS)
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    outcome: Reading | ImportRefused = too_bulky()
    try:
        # LibreOffice would inherit the limit on memory, and cannot start within it.
        source = modernised(source) if isinstance(source, bytes) else source
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_DATA_BYTES, MAX_DATA_BYTES))
        outcome = read_file(source, idioms) if isinstance(source, bytes) else read_text(source, idioms)
    except ImportRefused as refusal:
        outcome = refusal
    except MemoryError:
        pass
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
