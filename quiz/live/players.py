"""Who is in a game: joining, coming back, teams, and the teacher's say over them."""

from collections import Counter
from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from quiz.classes.limits import MAX_PUPILS
from quiz.live.models import Game, Player
from quiz.prepared import first, prepared


def player_in(game_id: int, user: User | None) -> Player | None:
    """With its game. Every phone asks this about once a second."""
    return first(_player(game_id, user.pk)) if user else None


def roster_name(game: Game, user: User | None) -> str:
    """The name by which the game's teacher knows the user, if they are in one of that teacher's classes."""
    member = user.memberships.filter(classroom__teacher=game.teacher_id).last() if user else None
    return member.name if member else ""


@transaction.atomic
def join_as_user(game: Game, user: User, name: str, team: int | None) -> Player:
    game = Game.objects.locked(game.pk)
    return game.players.filter(user=user).first() or _seat(_place_for(game, name, team), user, browser="")


@transaction.atomic
def join_as_visitor(
    game: Game, new_guest: Callable[[], User], browser: str, name: str, team: int | None
) -> Player:
    """A browser that lost the reply with its cookie, and starts again, is the same guest as before."""
    game = Game.objects.locked(game.pk)
    player = game.players.filter(browser=browser, user__is_guest=True).first()
    return player or _seat(_place_for(game, name, team), new_guest(), browser)


@transaction.atomic
def change_player(player: Player, **changes: object) -> None:
    game = Game.objects.locked(player.game_id)
    if "name" in changes and _namesake(game, str(changes["name"])) not in (None, player):
        raise ValidationError(_("Another player has this name."))
    game.players.filter(pk=player.pk).update(**changes)
    fill_teams(game)
    game.revise()


def set_lock(game: Game, is_locked: bool) -> None:
    Game.objects.filter(pk=game.pk).update(is_locked=is_locked)


def fill_teams(game: Game) -> None:
    """Call it under the game's lock. Whoever is in none of its teams goes to the smallest."""
    if not game.team_count:
        game.players.update(team=None)
        return
    sizes, unplaced = _team_sizes(game), list(game.players.exclude(team__in=game.teams))
    for player in unplaced:
        player.team = min(sizes, key=sizes.__getitem__)
        sizes[player.team] += not player.is_removed
    Player.objects.bulk_update(unplaced, ["team"])


def _place_for(game: Game, name: str, team: int | None) -> Player:
    if game.is_finished:
        raise ValidationError(_("This game is over."))
    namesake = _namesake(game, name)
    if namesake and namesake.is_vacant and not namesake.is_removed:
        return namesake
    if namesake:
        raise ValidationError(
            _(
                "Someone has this name. If that was you, ask your teacher to free your place. "
                "If not, add to the name."
            )
        )
    if game.is_locked:
        raise ValidationError(_("The room is locked. Ask your teacher to unlock it."))
    if game.players.filter(is_removed=False).count() >= MAX_PUPILS:
        raise ValidationError(_("A game has at most %(limit)d players.") % {"limit": MAX_PUPILS})
    return Player(game=game, name=name, team=team if team in game.teams else _smallest_team(game))


def _seat(player: Player, user: User, browser: str) -> Player:
    player.user, player.browser, player.is_vacant = user, browser, False
    player.save()
    return player


def _namesake(game: Game, name: str) -> Player | None:
    names = game.players.values_list("pk", "name")
    pk = next((pk for pk, taken in names if taken.casefold() == name.casefold()), None)
    return game.players.get(pk=pk) if pk else None


def _smallest_team(game: Game) -> int | None:
    if not game.team_count:
        return None
    sizes = _team_sizes(game)
    return min(sizes, key=sizes.__getitem__)


def _team_sizes(game: Game) -> dict[int, int]:
    sizes = Counter(game.players.filter(is_removed=False).values_list("team", flat=True))
    return {team.value: sizes[team] for team in game.teams}


@prepared
def _player(game_id: int, user_id: int) -> QuerySet[Player]:
    return Player.objects.filter(game=game_id, user=user_id).select_related("game")
