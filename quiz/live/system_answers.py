"""The system's part in a game. It answers while the class votes, and is never handed the key."""

from django.db import transaction

from quiz.live.marking import system_marks
from quiz.live.models import Game, Item
from quiz.problems.feedback import build_feedback
from quiz.problems.keys import Choice
from quiz.problems.rows import Feedback
from quiz.system.consultations import consultation
from quiz.system.predictions import predictions_for
from quiz.system.refusals import Refusal


def let_system_answer(game: Game, item: Item) -> str:
    """Returns the system's reason if it does not answer now. Call it outside any transaction."""
    if item.prediction_id:
        return ""
    try:
        with consultation(game.teacher, item.question.form.texts):
            [prediction] = predictions_for([item.question])
    except Refusal as refusal:
        return str(refusal)
    with transaction.atomic():
        Game.objects.locked(game.pk)
        item.refresh_from_db(fields=["key", "prediction", "system_marks"])
        if item.prediction_id is None:
            item.prediction = prediction
            item.system_marks = system_marks(item)
            item.save(update_fields=["prediction", "system_marks"])
            game.revise()
    return ""


def feedback_on(item: Item, choice: Choice | None) -> Feedback | None:
    """None while the system has not answered."""
    if item.prediction is None:
        return None
    return build_feedback(item.question.shape, item.key, choice, item.prediction, item.reasons)
