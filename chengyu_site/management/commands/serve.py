import errno
import os
import socket
import sys
import time
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection, connections

from chengyu_site.database.locks import mark_as_serving
from chengyu_site.management.base import OperatorCommand

# The worker of a server that was killed lets go of the port within a second.
PORT_PATIENCE_SECONDS = 3
SHARED_KEY_NOTE = "If other servers share this database, give them all the same CHENGYU_SECRET_KEY."


class Command(OperatorCommand):
    help = "Prepare the database and serve the site with gunicorn. This is the default command."

    def handle(self, *args: Any, **options: Any) -> None:
        wait_for_port(settings.BIND_ADDRESS, settings.PORT)
        mark_as_serving()
        call_command("prepare")
        if connection.vendor == "postgresql" and not os.environ.get("CHENGYU_SECRET_KEY"):
            self.stderr.write(SHARED_KEY_NOTE, style_func=str)
        self.stderr.write(f"The data is in {settings.DATA_DIR}.", style_func=str)
        connections.close_all()
        defaults = {
            # The model leaves a core to the pages.
            "OMP_NUM_THREADS": str(max(1, min(4, (os.cpu_count() or 1) - 1))),
            # glibc would otherwise keep a heap for each thread.
            "MALLOC_ARENA_MAX": "2",
        }
        # The worker imports what this process does, whatever the current folder holds.
        environment = {**defaults, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        os.execve(sys.executable, [sys.executable, "-P", "-m", "chengyu_site.gunicorn_config"], environment)


def wait_for_port(address: str, port: int) -> None:
    """Find out before the set-up, not after it, that the site cannot listen."""
    deadline = time.monotonic() + PORT_PATIENCE_SECONDS
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    while True:
        try:
            socket.create_server((address, port), family=family).close()
            return
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise CommandError(f"Cannot listen as CHENGYU_BIND and PORT say: {error}") from error
            if time.monotonic() > deadline:
                message = f"Port {port} is in use. Stop the program that has it, or choose another with PORT."
                raise CommandError(message) from error
        time.sleep(0.2)
