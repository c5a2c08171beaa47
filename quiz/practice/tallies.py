"""Keeping the sums over all learners in step with the answers. Call these inside the transaction."""

from collections.abc import Iterable

from django.db.models import F

from quiz.practice.models import Answer, Tally


def add_to_tallies(answers: Iterable[Answer], sign: int = 1) -> None:
    for answer in answers:
        if answer.is_first:
            empty = Tally(question_id=answer.question_id, mode=answer.mode)
            Tally.objects.bulk_create([empty], ignore_conflicts=True)
            Tally.objects.filter(pk=answer.question_id).update(
                answers=F("answers") + sign,
                correct=F("correct") + sign * answer.correct,
                system_correct=F("system_correct") + sign * answer.system_correct,
            )


def remove_from_tallies(answers: Iterable[Answer]) -> None:
    add_to_tallies(answers, sign=-1)
