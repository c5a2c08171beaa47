"""The system sits each assignment once, beside the pupils."""

import time
from collections.abc import Sequence

from django.db import transaction

from quiz.classes.models import Assignment, Item
from quiz.classes.overlap import texts_of
from quiz.problems import system
from quiz.problems.feedback import Feedback, build_feedback
from quiz.problems.keys import Choice, is_correct
from quiz.problems.predictions import predictions_for

# No page waits much longer than this for the model; what is left follows with a later request.
PATIENCE_SECONDS = 1.5


def let_system_answer(assignment: Assignment, items: Sequence[Item] | None = None) -> str:
    """Fill in missing predictions for a while. Returns the system's reason if it refused any."""
    if items is None:
        items = list(assignment.items.filter(prediction=None).select_related("question"))
    stop, reason = time.monotonic() + PATIENCE_SECONDS, ""
    for item in items:
        if item.prediction_id is None and time.monotonic() < stop:
            try:
                _answer(assignment, item)
            except system.Withheld as refusal:
                reason = str(refusal)
            except system.Refusal as refusal:
                return str(refusal)
    return reason


def feedback_for(assignment: Assignment, item: Item, choice: Choice | None) -> Feedback | None:
    """None while the system cannot answer."""
    let_system_answer(assignment, [item])
    if item.prediction is None:
        return None
    return build_feedback(item.question.shape, item.key, choice, item.prediction)


def _answer(assignment: Assignment, item: Item) -> None:
    # As a consultation, or a pupil could set an exam's questions for a class of their own and read it off.
    with system.consultation(assignment.classroom.teacher, texts_of(item.question.shape)):
        [prediction] = predictions_for([item.question])
    with transaction.atomic():
        Assignment.objects.locked(assignment.pk)
        item.refresh_from_db(fields=["key", "prediction", "system_correct"])
        if item.prediction_id is None:
            item.prediction, item.system_correct = prediction, is_correct(item.key, prediction.choice)
            item.save(update_fields=["prediction", "system_correct"])
