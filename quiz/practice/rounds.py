"""Starting a round and answering its questions."""

from datetime import datetime

from django.db import IntegrityError, connection, transaction
from django.db.models import QuerySet

from quiz.accounts.models import User
from quiz.practice.models import Answer, Mode, Round, Step
from quiz.practice.review import remember
from quiz.practice.scores import first_attempt_at
from quiz.practice.selection import KINDS, choose_problems
from quiz.practice.tallies import add_to_tallies
from quiz.prepared import insert, prepared
from quiz.problems.forms import Shape
from quiz.problems.keys import Choice, Key, is_correct
from quiz.problems.models import Problem
from quiz.system.predictions import predictions_for, store_questions


class NothingToPractise(Exception):
    pass


def start_round(round_: Round) -> Round:
    """Save the round with its questions."""
    problems = choose_problems(round_)
    if not problems:
        raise NothingToPractise
    modes = [_mode_for(problem, Mode(round_.mode)) for problem in problems]
    forms = [_as_asked(problem, mode) for problem, mode in zip(problems, modes, strict=True)]
    with transaction.atomic():
        round_.save()
        questions = store_questions(shape for shape, _ in forms)
        steps = (
            Step(
                round=round_,
                number=i + 1,
                mode=modes[i],
                problem=problem,
                question=questions[i],
                key=forms[i][1],
            )
            for i, problem in enumerate(problems)
        )
        insert(Step, steps)
    return round_


def record_answer(step: Step, learner: User, choice: Choice, now: datetime) -> Answer:
    """Store the answer, or return the one that the step already has."""
    [prediction] = predictions_for([step.question])
    answer = Answer(
        step=step,
        learner_id=learner.pk,
        choice=choice,
        prediction=prediction,
        answered_at=now,
        correct=is_correct(step.key, choice),
        system_correct=is_correct(step.key, prediction.choice),
        problem=step.problem,
        question=step.question,
        mode=step.mode,
        level=step.problem.level if step.problem else None,
        misuse_kind=step.problem.misuse_kind if step.problem else "",
    )
    try:
        with transaction.atomic():
            # SQLite has locked the whole database already.
            if connection.features.has_select_for_update:
                _lock(learner.pk)
            answer.is_first = step.problem is not None and not first_attempt_at(learner.pk, step.problem_id)
            answer.save()
            add_to_tallies([answer])
            remember(learner, step.question.shape, step.key, choice, now)
    except IntegrityError:
        return Answer.objects.get(step=step)
    return answer


@prepared
def _lock(learner_id: int) -> QuerySet[User, int]:
    """One learner's answers take turns, so that only one of them can be a first attempt."""
    return User.objects.select_for_update().filter(pk=learner_id).values_list("pk", flat=True)


def _mode_for(problem: Problem, wanted: Mode) -> Mode:
    """A review mixes kinds, so a problem may not suit the round's mode."""
    if KINDS[wanted] != problem.kind:
        return next(mode for mode in KINDS if KINDS[mode] == problem.kind)
    return Mode.CONFUSABLE if wanted == Mode.RANDOM and not problem.random_distractors else wanted


def _as_asked(problem: Problem, mode: Mode) -> tuple[Shape, Key]:
    if mode == Mode.RANDOM:
        return problem.with_random_options()
    return problem.without_options() if mode == Mode.TYPED else (problem.shape, problem.key)
