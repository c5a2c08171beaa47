"""The backup that a running server makes every day."""

import logging
import time
from datetime import date

from django.db import connection
from django.utils import timezone

from chengyu_site.database.backups import back_up, backup_folder
from chengyu_site.storage_faults import advice_for

logger = logging.getLogger(__name__)

CHECK_SECONDS = 3600


def back_up_every_day(kept: int) -> None:
    while True:
        try:
            back_up_day(timezone.localdate(), kept)
        except Exception as error:  # Whatever failed may work in an hour.
            logger.error("The daily backup failed. %s", advice_for(error) or error)
        finally:
            connection.close()
        time.sleep(CHECK_SECONDS)


def back_up_day(day: date, kept: int) -> None:
    """An old backup is deleted only once a new one is whole."""
    target = backup_folder() / f"daily-{day:%Y%m%d}.zip"
    if not target.exists():
        back_up(target)
        others = sorted(set(target.parent.glob(f"daily-{'[0-9]' * 8}.zip")) - {target}, reverse=True)
        for old in others[kept - 1 :]:
            old.unlink()
