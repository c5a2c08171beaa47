"""Keeping the sums over all learners in step with the answers. Call these inside the transaction."""

from collections.abc import Iterable

from django.db import connection

from quiz.practice.models import Answer

# In SQL, because Django's upsert can overwrite a column but not add to it.
_ADD = """
    INSERT INTO practice_tally (question_id, mode, answers, correct, system_correct)
    VALUES (%s, %s, %s, %s, %s)
    ON CONFLICT (question_id) DO UPDATE SET
        answers = practice_tally.answers + excluded.answers,
        correct = practice_tally.correct + excluded.correct,
        system_correct = practice_tally.system_correct + excluded.system_correct
"""


def add_to_tallies(answers: Iterable[Answer], sign: int = 1) -> None:
    # In one order, so that two transactions never wait for each other's rows.
    counted = (answer for answer in answers if answer.is_first and not answer.is_disputed)
    for answer in sorted(counted, key=lambda answer: answer.question_id):
        with connection.cursor() as cursor:
            cursor.execute(
                _ADD, [answer.question_id, answer.mode, *(sign * points for points in answer.points)]
            )


def remove_from_tallies(answers: Iterable[Answer]) -> None:
    add_to_tallies(answers, sign=-1)
