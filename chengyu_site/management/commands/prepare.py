from typing import Any

from django.conf import settings
from django.core.management import CommandParser, call_command

from chengyu_site.database import schema
from chengyu_site.database.backups import back_up, backup_folder
from chengyu_site.database.locks import setting_up
from chengyu_site.database.scratch import delete_abandoned
from chengyu_site.management.base import OperatorCommand


class Command(OperatorCommand):
    help = "Back up and migrate the database if need be, and load the bundled content."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--no-backup", action="store_true", help="migrate without a backup")
        parser.add_argument("--no-content", action="store_true", help="only migrate")

    def handle(self, *args: Any, no_backup: bool, no_content: bool, **options: Any) -> None:
        for folder in (settings.DATA_DIR, settings.DATA_DIR / "backups"):
            delete_abandoned(folder)
        with setting_up():
            if pending := schema.pending_migrations():
                if schema.has_tables() and not no_backup:
                    # Not dated, so that a start that fails again and again cannot fill the disk.
                    path = back_up(backup_folder() / f"before-{pending[0]}.zip")
                    self.stderr.write(f"Backed up to {path}.", style_func=str)
                self.stderr.write("Migrating the database…", style_func=str)
                schema.migrate()
            if not no_content:
                call_command("load_content")
