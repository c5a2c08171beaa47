from datetime import timedelta
from typing import Any

from django.core.management import CommandError, CommandParser, call_command
from django.utils import timezone

from chengyu_site.management.base import OperatorCommand
from quiz.live.tidying import end_forgotten_games, has_played_since, keep_in_reports
from quiz.practice.abandoned import abandoned_guests, delete_abandoned_guests


class Command(OperatorCommand):
    help = "Delete abandoned guests and expired sessions, and end forgotten games. Safe while serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=int, default=180, help="days without practice (default: 180)")
        parser.add_argument("--dry-run", action="store_true", help="count the guests and delete nothing")

    def handle(self, *args: Any, days: int, dry_run: bool, **options: Any) -> None:
        if not 0 <= days <= 36_500:
            raise CommandError("--days must be from 0 to 36500.")
        since = timezone.now() - timedelta(days=days)
        in_no_game = ~has_played_since(since)
        if dry_run:
            self.stdout.write(f"Abandoned guests: {abandoned_guests(since, in_no_game).count()}.")
            return
        self.stdout.write(f"Forgotten games ended: {end_forgotten_games(timezone.now())}.")
        keep_in_reports(abandoned_guests(since, in_no_game))
        self.stdout.write(f"Abandoned guests deleted: {delete_abandoned_guests(since, in_no_game)}.")
        call_command("clearsessions")
