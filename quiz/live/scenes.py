"""What the projector and a phone show at each stage. A stamp changes whenever its scene does."""

import zlib
from datetime import datetime
from typing import Any

from quiz.live.lines import arrangement_of, bare_lines, keyed_lines, system_lines
from quiz.live.models import Game, Item, Phase, Player
from quiz.live.pacing import BEFORE_THE_KEY, next_phase
from quiz.live.scores import match_of, standings_of
from quiz.live.system_answers import feedback_on
from quiz.live.tally import tally_of
from quiz.live.voting import latest_vote

# Only the projector moves on at these, so the phones are not sent their scene again.
SAME_ON_A_PHONE = {Phase.SYSTEM: Phase.VOTES, Phase.STANDINGS: Phase.KEY}


def phone_stamp(player: Player, now: datetime) -> str:
    game, phase = player.game, player.game.phase_at(now)
    phase = SAME_ON_A_PHONE.get(phase, phase)
    # Before the reveal a phone shows nothing of other players or of the system.
    revision = game.revision if phase in (Phase.KEY, Phase.FINISHED) else None
    return _stamp(game.number, game.ballot, phase, revision, player.name, player.team, player.is_removed)


def phone_scene(player: Player, now: datetime) -> dict[str, Any]:
    """Before the reveal it holds the question's shape, which has no key, and never the item."""
    game = player.game
    scene = _common(game, now) | {"player": player, "stamp": phone_stamp(player, now)}
    phase = scene["phase"]
    if player.is_removed or phase == Phase.LOBBY:
        return scene
    if phase in (Phase.KEY, Phase.STANDINGS, Phase.FINISHED):
        scene |= {"match": match_of(game), "standing": standings_of(game).of(player.pk)}
    if phase == Phase.FINISHED:
        return scene
    item = game.present_item()
    vote = latest_vote(player, item)
    choice = vote.choice if vote else None
    scene |= {"shape": item.question.shape, "choice": choice}
    scene["has_voted"] = vote is not None and vote.ballot == game.ballot
    if phase in (Phase.KEY, Phase.STANDINGS):
        scene |= {"item": item, "vote": vote, "feedback": feedback_on(item, choice)}
    return scene


def projector_stamp(game: Game, now: datetime) -> str:
    return _stamp(game.stage_at(now), game.revision, game.is_locked, *_turnout(game))


def projector_scene(game: Game, now: datetime) -> dict[str, Any]:
    # The stamp is taken first, so that a vote which arrives meanwhile is shown by the next request.
    scene: dict[str, Any] = {"stamp": projector_stamp(game, now)} | _common(game, now)
    phase, (scene["present"], scene["answered"]) = scene["phase"], _turnout(game)
    scene |= {"match": match_of(game), "next": next_phase(game, phase), "may_repeat": phase in BEFORE_THE_KEY}
    if phase == Phase.LOBBY:
        return scene | {"players": game.players.filter(is_removed=False).reverse()}
    if phase in (Phase.STANDINGS, Phase.FINISHED):
        return scene | {"standings": standings_of(game)}
    return scene | _question(game.present_item(), phase)


def _question(item: Item, phase: Phase) -> dict[str, Any]:
    form = item.question.form
    shown: dict[str, Any] = {
        "item": item,
        "form": form,
        "lines": bare_lines(form),
        "arrangement": arrangement_of(form),
    }
    if phase != Phase.VOTING:
        shown["tally"] = tally_of(item)
    if phase == Phase.SYSTEM and item.prediction:
        shown["lines"] = system_lines(form, item.prediction)
    if phase == Phase.KEY and (feedback := feedback_on(item, None)):
        shown |= {"feedback": feedback, "lines": keyed_lines(feedback)}
    return shown


def _common(game: Game, now: datetime) -> dict[str, Any]:
    phase = game.phase_at(now)
    left = (game.closes_at - now).total_seconds() if game.closes_at and phase == Phase.VOTING else None
    return {"game": game, "phase": phase, "stage": game.stage_at(now), "seconds_left": left}


def _turnout(game: Game) -> tuple[int, int]:
    """How many are in the room, and how many of them have voted in this ballot."""
    present = game.players.filter(is_removed=False)
    return present.count(), present.filter(votes__item__number=game.number, votes__ballot=game.ballot).count()


def _stamp(*facts: object) -> str:
    return f"{zlib.crc32(repr(facts).encode()):x}"
