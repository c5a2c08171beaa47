"""The games' part in the command `clean_up`."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet

from quiz.accounts.models import User
from quiz.live.models import Game, Player
from quiz.live.pacing import end_game

# Long enough to carry a game over to next week's lesson.
IDLE_DAYS = 14


def forgotten_games(now: datetime) -> QuerySet[Game]:
    return Game.objects.running().filter(moved_at__lt=now - timedelta(days=IDLE_DAYS))


def end_forgotten_games(now: datetime) -> int:
    games = list(forgotten_games(now))
    for game in games:
        # As of its last move, so that ending it makes none of its guests look recent.
        end_game(game, game.moved_at)
    return len(games)


def has_played_since(since: datetime) -> Exists:
    """A condition on users."""
    return Exists(Player.objects.filter(user=OuterRef("pk"), game__moved_at__gte=since))


def keep_in_reports(guests: QuerySet[User]) -> None:
    """Before the guests are deleted. A pupil who gave only a name stays in the teacher's report."""
    Player.objects.filter(user__in=guests).update(user=None, browser="")
