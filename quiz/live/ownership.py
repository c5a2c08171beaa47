"""What becomes of a player when a guest logs in, or a user downloads their data."""

from typing import Any

from django.dispatch import receiver

from quiz.accounts.export import exporting
from quiz.accounts.guests import guest_merging
from quiz.accounts.models import User
from quiz.live.models import Player, Vote


@receiver(guest_merging)
def take_over_places(guest: User, user: User, **kwargs: Any) -> None:
    for theirs in guest.players.all():
        mine = user.players.filter(game=theirs.game_id).first()
        if mine is None:
            Player.objects.filter(pk=theirs.pk).update(user=user, browser="")
        else:
            # On a question that both answered, the account's votes stand. The rest go with the guest.
            theirs.votes.exclude(item__in=mine.votes.values("item")).update(player=mine)
            mine.game.revise()


@receiver(exporting)
def export_games(user: User, **kwargs: Any) -> dict[str, Any]:
    votes = Vote.objects.filter(player__user=user).select_related("player__game", "item__question")
    return {
        "games_played": [
            {"game": player.game.title, "name": player.name, "team": player.team}
            for player in user.players.select_related("game")
        ],
        "game_votes": [_record(vote) for vote in votes.order_by("pk")],
        "games_hosted": list(user.games.order_by("pk").values("title", "created_at")),
    }


def _record(vote: Vote) -> dict[str, Any]:
    record = {
        "game": vote.player.game.title,
        "question": vote.item.question.content,
        "ballot": vote.ballot,
        "choice": vote.choice,
        "cast_at": vote.cast_at,
    }
    return record | {"key": vote.item.key, "marks": vote.marks} if vote.item.is_revealed else record
