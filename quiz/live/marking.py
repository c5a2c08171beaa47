"""Revealing a key, and correcting one. Until the reveal nothing is marked, so no score can give it away."""

from datetime import datetime

from django.db import transaction

from quiz.accounts.models import User
from quiz.classes.regrading import key_accepting
from quiz.live.models import Game, Item, Vote
from quiz.live.tally import latest_votes, tally_of
from quiz.practice.review import remember, retract
from quiz.problems.keys import Key


def reveal(item: Item, now: datetime) -> None:
    """Call it under the game's lock. The notebooks are written at once, whatever becomes of the game."""
    _mark(item, now, earlier_key=None)


@transaction.atomic
def choose_key(item: Item, option: int, now: datetime) -> None:
    Game.objects.locked(item.game_id)
    item.refresh_from_db()
    if option != item.key:
        # They argue for the old key.
        item.reasons = []
        _correct(item, option, now)


@transaction.atomic
def explain(item: Item, key: int | None, explanation: str, explanation_en: str, now: datetime) -> None:
    """A new key is saved with its explanation, so that no screen shows it beside that of the old one."""
    game = Game.objects.locked(item.game_id)
    item.explain(explanation, explanation_en)
    if key is not None:
        choose_key(item, key, now)
    game.revise()


@transaction.atomic
def accept_typed(item: Item, blank: int, typed: str, now: datetime) -> None:
    Game.objects.locked(item.game_id)
    item.refresh_from_db()
    key = key_accepting(item.key, [typed if index == blank else "" for index in range(len(item.key))])
    if key != item.key:
        _correct(item, key, now)


def system_marks(item: Item) -> int | None:
    if item.prediction is None or item.prediction.abstains:
        return None
    return sum(item.question.form.marks(item.key, item.prediction.choice))


def _correct(item: Item, key: Key, now: datetime) -> None:
    earlier_key, item.key = item.key, key
    _mark(item, now, earlier_key)
    item.game.revise()


def _mark(item: Item, now: datetime, earlier_key: Key | None) -> None:
    form, shape = item.question.form, item.question.shape
    item.class_marks, item.system_marks = tally_of(item).class_marks, system_marks(item)
    item.save()
    votes = latest_votes(item.votes.select_related("player").order_by("ballot"))
    # In one order, so that two games with the same pupils cannot wait for each other.
    users = User.objects.select_for_update(no_key=True).order_by("pk")
    learners: dict[int | None, User] = {
        user.pk: user for user in users.filter(pk__in=[vote.player.user_id for vote in votes])
    }
    by_marks: dict[int, list[int]] = {}
    for vote in votes:
        by_marks.setdefault(sum(form.marks(item.key, vote.choice)), []).append(vote.pk)
        if learner := learners.get(vote.player.user_id):
            if earlier_key is not None:
                if form.outcomes(earlier_key, vote.choice) == form.outcomes(item.key, vote.choice):
                    continue
                retract(learner, shape, earlier_key, vote.choice)
            remember(learner, shape, item.key, vote.choice, now)
    for marks, pks in by_marks.items():
        Vote.objects.filter(pk__in=pks).update(marks=marks)
