from typing import Any

from django.contrib.auth.management.commands import createsuperuser
from django.core.management import call_command

from chengyu_site.database import schema


class Command(createsuperuser.Command):
    help = "Make an administrator. It works before the site's first start too."

    def execute(self, *args: Any, **options: Any) -> str | None:
        if not schema.has_tables():
            call_command("prepare", no_content=True)
        return super().execute(*args, **options)
