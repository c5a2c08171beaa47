import os
import sys
from typing import Any

from django.core.management import BaseCommand, call_command
from django.db import connections


class Command(BaseCommand):
    help = "Migrate the database, load the bundled content and serve the site with gunicorn."

    def handle(self, *args: Any, **options: Any) -> None:
        call_command("prepare")
        connections.close_all()
        gunicorn = [sys.executable, "-m", "gunicorn", "--config", "python:chengyu_site.gunicorn_config"]
        os.execv(sys.executable, gunicorn)
