"""Making a game, changing its rules and deleting it."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from quiz.live.models import CODE_LENGTH, Game, Item
from quiz.live.players import fill_teams
from quiz.problems.models import Problem
from quiz.system.consultations import check_not_withheld
from quiz.system.predictions import store_questions

MAX_GAMES = 1000


def start_game(game: Game, problems: Sequence[Problem]) -> Game:
    """Save it with copies of the problems, or return the one that the same form has already made."""
    check_not_withheld(game.teacher, [problem.shape for problem in problems])
    if game.teacher.games.count() >= MAX_GAMES:
        raise ValidationError(_("You have %(limit)d games. Delete one first.") % {"limit": MAX_GAMES})
    game.question_count = len(problems)
    while True:
        game.pk, game.code = None, _new_code()
        try:
            return _save(game, problems)
        except IntegrityError as error:
            if made := Game.objects.filter(form_token=game.form_token).first():
                if made.teacher_id != game.teacher_id:
                    raise ValidationError(_("This form has been used. Open it again.")) from error
                return made
            if not Game.objects.filter(code=game.code).exists():
                raise


@transaction.atomic
def change_rules(game: Game, rules: Mapping[str, Any]) -> None:
    """A new countdown starts with the next vote. Speed counts, or stops counting, for the whole game."""
    Game.objects.filter(pk=game.pk).update(**rules)
    fill_teams(Game.objects.locked(game.pk))
    game.revise()


@transaction.atomic
def delete_game(game: Game) -> None:
    """Under the lock, so that no vote arrives between the deletion of the votes and of their questions."""
    Game.objects.locked(game.pk).delete()


def _new_code() -> str:
    lowest = 10 ** (CODE_LENGTH - 1)
    return str(lowest + secrets.randbelow(9 * lowest))


@transaction.atomic
def _save(game: Game, problems: Sequence[Problem]) -> Game:
    game.save()
    questions = store_questions(problem.shape for problem in problems)
    Item.objects.bulk_create(
        Item.of(problem, question, number, game=game)
        for number, (problem, question) in enumerate(zip(problems, questions, strict=True), 1)
    )
    return game
