"""The gunicorn worker that holds the model, makes the daily backup and serves no pages.

gunicorn replaces it if it dies.
"""

import os
import threading
import time
from functools import partial
from typing import NoReturn

from django.conf import settings
from gunicorn.workers.base import Worker

from chengyu_site.database.daily_backups import back_up_every_day
from quiz.system.channel import Channel
from quiz.system.host import Host

# The operating system then runs the model only as far as the pages leave it room.
NICENESS = 10


def hold_model(worker: Worker, channel: Channel) -> NoReturn:
    for listener in worker.sockets:
        listener.sock.close()
    host = Host(settings.DATA_DIR / "cache", channel.announce)
    after_first = partial(_work_at_low_priority, host, channel)
    threading.Thread(target=host.start, args=[settings.RECOMMENDER_MODEL, after_first], daemon=True).start()
    try:
        while worker.alive and worker.ppid == os.getppid():
            worker.notify()
            time.sleep(0.2)
    finally:
        # Python's own exit aborts the process if a thread is inside torch.
        os._exit(0)


def _work_at_low_priority(host: Host, channel: Channel) -> None:
    """Not before the first model has loaded: on a busy machine, the site would wait a minute for it."""
    # On Linux this holds for the calling thread and for those that it starts.
    os.nice(NICENESS)
    threading.Thread(target=channel.serve, args=[host], daemon=True).start()
    if settings.DAILY_BACKUPS:
        threading.Thread(target=back_up_every_day, args=[settings.DAILY_BACKUPS], daemon=True).start()
