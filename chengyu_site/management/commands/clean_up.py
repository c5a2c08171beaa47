from datetime import timedelta
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.utils import timezone

from quiz.practice.abandoned import abandoned_guests, delete_abandoned_guests


class Command(BaseCommand):
    help = "Delete abandoned guests with their answers, and expired sessions. Safe while serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=int, default=180, help="days without practice (default: 180)")
        parser.add_argument("--dry-run", action="store_true", help="count the guests and delete nothing")

    def handle(self, *args: Any, days: int, dry_run: bool, **options: Any) -> None:
        if not 0 <= days <= 36_500:
            raise CommandError("--days must be from 0 to 36500.")
        since = timezone.now() - timedelta(days=days)
        if dry_run:
            self.stdout.write(f"Abandoned guests: {abandoned_guests(since).count()}.")
            return
        self.stdout.write(f"Abandoned guests deleted: {delete_abandoned_guests(since)}.")
        call_command("clearsessions")
