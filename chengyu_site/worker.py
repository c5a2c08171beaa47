"""gunicorn's threaded worker, made fit to face a classroom's browsers without a proxy."""

import os
import socket
import struct
from contextlib import nullcontext, suppress
from typing import Any

from django.db import connection
from gunicorn.util import close_graceful
from gunicorn.workers import gthread

from chengyu_site.lane import Lane

STALL_SECONDS = 30
# Nearly every page is done in this time. After it, a slow one no longer holds up the others.
HEAD_START_SECONDS = 0.05


class Worker(gthread.ThreadWorker):
    lane = Lane(2, HEAD_START_SECONDS)

    def handle(self, conn: gthread.TConn) -> Any:
        if not conn.initialized:
            # Browsers open spare connections, and gunicorn would give each a thread for five seconds.
            if not conn.wait_for_data(0):
                return gthread._DEFER
            # A phone that leaves the network in mid-request would keep its thread for ever.
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                conn.sock.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", STALL_SECONDS, 0))
        if not (stays_open := super().handle(conn)):
            _linger(conn.sock)
        return stays_open

    def handle_request(self, req: Any, conn: gthread.TConn) -> Any:
        # A database across the network leaves pauses that other requests should fill.
        with self.lane.take() if connection.vendor == "sqlite" else nullcontext():
            return super().handle_request(req, conn)

    def is_parent_alive(self) -> bool:
        if not super().is_parent_alive():
            # The server was killed. A graceful end would keep the port from its successor.
            os._exit(1)
        return True


def _linger(client: socket.socket) -> None:
    """Wait here for the client to close. gunicorn would wait on its main loop, and dispatch nothing."""
    with suppress(OSError):
        close_graceful(client.dup())
        client.shutdown(socket.SHUT_RD)
