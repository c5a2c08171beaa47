"""gunicorn's threaded worker, made fit to face a classroom's browsers without a proxy."""

import os
import socket
import struct
import threading
from typing import Any

from django.urls import base as urls
from django.utils import timezone
from django.utils.translation import trans_real
from gunicorn.workers import gthread

STALL_SECONDS = 30


def use_plain_thread_locals() -> None:
    """Django keeps these in asgiref's Local, whose every read takes one lock. A page reads them hundreds of
    times, so busy threads end up queueing for it. Without async views a thread's own storage does as well."""
    for module, name in [
        (trans_real, "_active"),
        (timezone, "_active"),
        (urls, "_prefixes"),
        (urls, "_urlconfs"),
    ]:
        setattr(module, name, threading.local())


class Worker(gthread.ThreadWorker):
    def handle(self, conn: gthread.TConn) -> Any:
        if not conn.initialized:
            # Browsers open spare connections, and gunicorn would give each a thread for five seconds.
            if not conn.wait_for_data(0):
                return gthread._DEFER
            # A phone that leaves the network in mid-request would keep its thread for ever.
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                conn.sock.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", STALL_SECONDS, 0))
        return super().handle(conn)

    def run(self) -> None:
        use_plain_thread_locals()
        failed = False
        try:
            super().run()
        except SystemExit as ending:
            failed = bool(ending.code)
        # Python's own exit aborts the process if the background thread is inside torch.
        os._exit(int(failed))

    def is_parent_alive(self) -> bool:
        if not super().is_parent_alive():
            # The server was killed. A graceful end would keep the port from its successor.
            os._exit(1)
        return True
