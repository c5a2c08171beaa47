from typing import Any

from django.core.management import BaseCommand, call_command


class Command(BaseCommand):
    help = "Migrate the database and load the bundled content. Quick when there is nothing to do."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stderr.write("Checking the database…", style_func=str)
        call_command("migrate", interactive=False, verbosity=0)
        call_command("load_content")
