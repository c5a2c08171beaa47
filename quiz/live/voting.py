"""Casting a vote. It is committed before the phone is told so."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from quiz.live.models import Game, Item, Phase, Player, Vote
from quiz.prepared import first, prepared
from quiz.problems.keys import Choice

FULL_WORTH = 100
# Without a countdown, a mark's worth falls over this time.
USUAL_SECONDS = 30


@transaction.atomic
def cast_vote(player: Player, item: Item, choice: Choice, now: datetime, tapped: int | None = None) -> None:
    """It may be changed while the vote is open. Sent again, even later, it changes nothing."""
    game = Game.objects.locked(player.game_id)
    is_open = game.number == item.number and game.phase_at(now) == Phase.VOTING
    latest = latest_vote(player, item)
    if latest and latest.choice == choice and (latest.ballot == game.ballot or not is_open):
        return
    # A request that the network held up must not undo the vote that was acknowledged meanwhile.
    if latest and latest.tapped and tapped and tapped <= latest.tapped:
        return
    if not is_open:
        message = _("Your answer to question %(number)d arrived after its vote closed, and was not counted.")
        raise ValidationError(message % {"number": item.number})
    # Whoever stands by their answer in a new ballot keeps what their speed earned.
    worth = latest.worth if latest and latest.choice == choice else _worth(game, now)
    fields = {"choice": choice, "cast_at": now, "tapped": tapped, "worth": worth}
    if latest and latest.ballot == game.ballot:
        Vote.objects.filter(pk=latest.pk).update(**fields)
    else:
        Vote.objects.create(item=item, player=player, ballot=game.ballot, **fields)


def latest_vote(player: Player, item: Item) -> Vote | None:
    return first(_votes(item.pk, player.pk))


def _worth(game: Game, now: datetime) -> int:
    """From the full worth at once to half of it at the end. A change of mind in a later ballot gets half."""
    allowed = (game.closes_at - game.moved_at).total_seconds() if game.closes_at else USUAL_SECONDS
    used = (now - game.moved_at).total_seconds() / allowed if game.ballot == 1 else 1
    return round(FULL_WORTH * (1 - min(max(used, 0), 1) / 2))


@prepared
def _votes(item_id: int, player_id: int) -> QuerySet[Vote]:
    return Vote.objects.filter(item=item_id, player=player_id).order_by("-ballot")
