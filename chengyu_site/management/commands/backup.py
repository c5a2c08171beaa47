from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from chengyu_site.database import schema
from chengyu_site.database.backups import back_up, backup_folder, dated
from chengyu_site.management.base import OperatorCommand


class Command(OperatorCommand):
    help = "Write the database and the secret key to one zip file, and print its path. Safe while serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path", nargs="?", type=Path, help="a new file, or a folder (default: backups in the data folder)"
        )

    def handle(self, *args: Any, path: Path | None, **options: Any) -> None:
        if not schema.has_tables():
            raise CommandError(f"There is nothing to back up: the site in {settings.DATA_DIR} is not set up.")
        target = path or backup_folder()
        if target.is_dir():
            target /= f"{dated('chengyu')}.zip"
        elif target.exists():
            raise CommandError(f"{target} exists already. Name a new file, or a folder.")
        if not target.parent.is_dir():
            raise CommandError(f"There is no folder {target.parent}.")
        self.stdout.write(str(back_up(target.resolve())))
