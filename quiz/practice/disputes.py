"""A learner's word that the idiom which they typed fits too. No list of accepted idioms is complete."""

from django.db import transaction

from quiz.practice.models import Answer, Report
from quiz.practice.review import forget
from quiz.practice.rounds import take_turn
from quiz.practice.tallies import remove_from_tallies


def may_dispute(answer: Answer) -> bool:
    return not answer.is_disputed and bool(_refused(answer))


@transaction.atomic
def dispute(answer: Answer) -> None:
    """Leave the question out of both scores and the notebook, and send it to the staff."""
    learner, step = answer.learner, answer.step
    take_turn(learner)
    answer.refresh_from_db(fields=["is_first", "is_disputed"])
    if not may_dispute(answer):
        return
    remove_from_tallies([answer])
    forget(learner, step.question.shape, step.key, answer.choice, answer.answered_at)
    answer.is_disputed = True
    answer.save(update_fields=["is_disputed"])
    report, _ = Report.objects.get_or_create(learner=learner, question=step.question)
    report.problem, report.is_resolved = step.problem, False
    report.comment = report.comment or "、".join(_refused(answer))[:500]
    report.save()


def _refused(answer: Answer) -> list[str]:
    """What was typed and marked wrong."""
    if answer.correct or isinstance(answer.choice, int):
        return []
    marks = answer.step.question.form.marks(answer.step.key, answer.choice)
    return [typed for typed, is_right in zip(answer.choice, marks, strict=False) if typed and not is_right]
