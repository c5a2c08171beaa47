"""Sitting a timed mock paper. Nothing is marked until it is handed in."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction

from quiz.accounts.models import User
from quiz.practice.exams import PAPERS
from quiz.practice.models import Exam, Round, Sitting, Source, Step
from quiz.practice.rounds import marked_answer, save_answer, start_round
from quiz.problems.keys import NO_CHOICE, Choice


@transaction.atomic
def start_paper(round_: Round) -> Round:
    """Or go on with the paper for this exam that the learner is still sitting."""
    now = round_.started_at
    papers = round_.learner.rounds.filter(source=Source.MOCK, exam=round_.exam)
    if running := papers.filter(sitting__handed_in_at=None, sitting__ends_at__gt=now).first():
        return running
    ends_at = now + timedelta(minutes=PAPERS[Exam(round_.exam)].minutes)
    Sitting.objects.create(round=start_round(round_), ends_at=ends_at, opened_at=now)
    return round_


def is_sitting_paper(learner: User, now: datetime) -> bool:
    return Sitting.objects.filter(round__learner=learner, handed_in_at=None, ends_at__gt=now).exists()


@transaction.atomic
def turn_to(sitting: Sitting, number: int | None, now: datetime, choice: Choice | None = None) -> Sitting:
    """Note which question is on the screen, with the choice made there. After the end nothing changes."""
    sitting = Sitting.objects.select_for_update().get(pk=sitting.pk)
    if sitting.is_running(now):
        _book_time(sitting, now)
        sitting.open_number = number
        if choice == NO_CHOICE:
            sitting.choices.pop(str(number), None)
        elif choice is not None:
            sitting.choices[str(number)] = choice
        sitting.save()
    return sitting


def hand_in(sitting: Sitting, now: datetime) -> None:
    """Stop the clock, and turn the choices into answers. It may be called again after a failure."""
    with transaction.atomic():
        sitting = Sitting.objects.select_for_update().get(pk=sitting.pk)
        if sitting.handed_in_at is None:
            sitting.handed_in_at = min(now, sitting.ends_at)
            _book_time(sitting, sitting.handed_in_at)
            sitting.save()
    round_ = sitting.round
    steps = round_.steps.filter(answer=None).select_related("question", "problem").order_by("number")
    answers = [
        marked_answer(step, round_.learner, sitting.choices.get(str(step.number), NO_CHOICE), now)
        for step in steps
    ]
    with transaction.atomic():
        Sitting.objects.select_for_update().get(pk=sitting.pk)
        if round_.steps.filter(answer=None).exists():
            for answer in answers:
                save_answer(answer, round_.learner)


def weakest_traps(steps: Iterable[Step]) -> list[tuple[str, int]]:
    """The kinds of trap that the learner fell into, the commonest first."""
    traps = (step.question.form.traps(step.key, step.answer.choice, step.reasons) for step in steps)
    return Counter(trap for of_step in traps for trap in of_step).most_common()


def _book_time(sitting: Sitting, now: datetime) -> None:
    if sitting.open_number:
        spent = max(0, (now - sitting.opened_at).total_seconds())
        sitting.seconds[str(sitting.open_number)] = sitting.seconds.get(str(sitting.open_number), 0) + spent
    sitting.opened_at = now
