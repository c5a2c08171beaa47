from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from chengyu_site.database.backups import restore
from chengyu_site.database.locks import not_serving
from chengyu_site.management.base import OperatorCommand


class Command(OperatorCommand):
    help = (
        "Replace the database with a backup, after backing up what it holds. Stop the site first. "
        "A backup of SQLite can be restored to PostgreSQL."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file that the backup command wrote")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        with not_serving():
            kept = restore(file)
        self.stdout.write(f"Restored {file}." + (f" What it replaced is kept in {kept}." if kept else ""))
