"""The system sits each assignment once, beside the pupils."""

from collections.abc import Sequence

from django.db import transaction

from quiz.classes.models import Assignment, Item
from quiz.problems.feedback import build_feedback
from quiz.problems.keys import Choice
from quiz.problems.rows import Feedback
from quiz.system.consultations import consultation, while_patient
from quiz.system.predictions import predictions_for
from quiz.system.refusals import Refusal, Withheld


def let_system_answer(assignment: Assignment, items: Sequence[Item] | None = None) -> str:
    """Fill in missing predictions for a while. Returns the system's reason if it refused any."""
    if items is None:
        items = list(assignment.items.filter(prediction=None).select_related("question"))
    reason = ""
    for item in while_patient(item for item in items if item.prediction_id is None):
        try:
            _answer(assignment, item)
        except Withheld as refusal:
            reason = str(refusal)
        except Refusal as refusal:
            return str(refusal)
    return reason


def feedback_for(assignment: Assignment, item: Item, choice: Choice | None) -> Feedback | None:
    """None while the system cannot answer."""
    let_system_answer(assignment, [item])
    if item.prediction is None:
        return None
    # The reasons argue for the key that the problem came with.
    reasons = item.reasons if item.key == item.first_key else []
    return build_feedback(item.question.shape, item.key, choice, item.prediction, reasons)


def _answer(assignment: Assignment, item: Item) -> None:
    # As a consultation, or a pupil could set an exam's questions for a class of their own and read it off.
    with consultation(assignment.classroom.teacher, item.question.form.texts):
        [prediction] = predictions_for([item.question])
    with transaction.atomic():
        Assignment.objects.locked(assignment.pk)
        item.refresh_from_db(
            fields=["key", "blanks", "prediction", "system_correct", "system_blanks_correct"]
        )
        if item.prediction_id is None:
            item.prediction = prediction
            item.mark_system()
            item.save(update_fields=["prediction", "system_correct", "system_blanks_correct"])
