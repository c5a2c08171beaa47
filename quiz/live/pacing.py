"""The teacher's moves, which take a game from one stage to the next."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.db import transaction

from quiz.live.marking import reveal
from quiz.live.models import Game, Phase
from quiz.system.consultations import check_not_withheld

BEFORE_THE_KEY = (Phase.VOTES, Phase.SYSTEM)


@transaction.atomic
def make_move(game: Game, move: str, stage: str, now: datetime) -> None:
    """`stage` is what the teacher saw. A second tap, a retry or a stale tab finds it past, and does nothing.

    Raises `Withheld` if the move would show the answer to a question of someone else's open exam.
    """
    game = Game.objects.locked(game.pk)
    if game.stage_at(now) == stage and not game.is_finished:
        game.phase = game.phase_at(now)
        MOVES[move](game, now)


@transaction.atomic
def end_game(game: Game, now: datetime) -> None:
    """A question whose key was not revealed counts for nobody."""
    _finish(Game.objects.locked(game.pk), now)


def next_phase(game: Game, phase: Phase) -> Phase:
    if phase == Phase.VOTING:
        return Phase.VOTES
    if phase == Phase.VOTES and game.present_item().question.form.system_can_answer:
        return Phase.SYSTEM
    if phase in BEFORE_THE_KEY:
        return Phase.KEY
    if game.is_at_last_question:
        return Phase.FINISHED
    return Phase.STANDINGS if phase == Phase.KEY and game.has_standings else Phase.VOTING


def _go_on(game: Game, now: datetime) -> None:
    phase = next_phase(game, Phase(game.phase))
    if phase in (Phase.VOTING, Phase.FINISHED):
        _next_question(game, now)
        return
    if phase in (Phase.SYSTEM, Phase.KEY):
        item = game.present_item()
        # An exam may have opened since the game was made.
        check_not_withheld(game.teacher, [item.question.shape])
        if phase == Phase.KEY:
            reveal(item, now)
    _enter(game, phase, now)


def _vote_again(game: Game, now: datetime) -> None:
    if game.phase in BEFORE_THE_KEY:
        game.ballot += 1
        _enter(game, Phase.VOTING, now)


def _next_question(game: Game, now: datetime) -> None:
    if game.is_at_last_question:
        _finish(game, now)
    else:
        game.number, game.ballot = game.number + 1, 1
        _enter(game, Phase.VOTING, now)


def _finish(game: Game, now: datetime) -> None:
    game.code = None
    _enter(game, Phase.FINISHED, now)


def _enter(game: Game, phase: Phase, now: datetime) -> None:
    game.phase, game.moved_at = phase, now
    game.closes_at = now + timedelta(seconds=game.seconds) if phase == Phase.VOTING and game.seconds else None
    game.save()


MOVES: dict[str, Callable[[Game, datetime], None]] = {
    "next": _go_on,
    "again": _vote_again,
    "skip": _next_question,
}
