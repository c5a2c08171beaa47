"""Starting a round and answering its questions."""

from contextlib import nullcontext
from datetime import datetime

from django.db import IntegrityError, connection, transaction
from django.db.models import Exists, OuterRef, QuerySet

from quiz.accounts.models import User
from quiz.practice.models import Answer, Mode, Round, Source, Step
from quiz.practice.review import remember
from quiz.practice.scores import first_attempt_at
from quiz.practice.selection import KINDS, choose_problems
from quiz.practice.tallies import add_to_tallies
from quiz.prepared import insert, prepared
from quiz.problems.forms import Shape
from quiz.problems.keys import NO_CHOICE, Choice, Key
from quiz.problems.models import Problem, Question
from quiz.system.consultations import consultation
from quiz.system.predictions import predictions_for, store_questions

HAS_OPEN_STEP = Exists(Step.objects.filter(round=OuterRef("pk"), answer=None))


class NothingToPractise(Exception):
    pass


def start_round(round_: Round) -> Round:
    """Choose the round's questions, and save it."""
    return save_round(round_, choose_problems(round_))


def save_round(round_: Round, problems: list[Problem]) -> Round:
    steps = [_step_for(problem, Mode(round_.mode)) for problem in problems]
    if not steps:
        raise NothingToPractise
    with transaction.atomic():
        round_.save()
        store_questions(step.question.shape for step in steps)
        for number, step in enumerate(steps, 1):
            step.round, step.number = round_, number
        insert(Step, steps)
    return round_


def unfinished_rounds(learner: User) -> QuerySet[Round]:
    """The latest first."""
    return learner.rounds.filter(HAS_OPEN_STEP, is_put_away=False).order_by("-pk")


def record_answer(step: Step, learner: User, choice: Choice, now: datetime) -> Answer:
    """Store the answer, or return the one that the step already has."""
    answer = marked_answer(step, learner, choice, now)
    try:
        with transaction.atomic():
            save_answer(answer, learner)
    except IntegrityError:
        return Answer.objects.get(step=step)
    return answer


def marked_answer(step: Step, learner: User, choice: Choice, now: datetime) -> Answer:
    """Not saved yet. Call it outside any transaction, since the model may have to answer first."""
    form = step.question.form
    # Or a pupil could read an exam's keys off a shared set, or the system's answers off a copy of their own.
    is_users_text = not step.is_from_bank and step.round.source in (Source.SET, Source.REVIEW)
    with consultation(learner, form.texts) if is_users_text else nullcontext():
        [prediction] = predictions_for([step.question])
    marks, system_marks = form.marks(step.key, choice), form.marks(step.key, prediction.choice)
    answer = Answer(
        step=step,
        learner_id=learner.pk,
        choice=choice,
        prediction=prediction,
        answered_at=now,
        correct=all(marks),
        system_correct=all(system_marks),
        problem=step.problem,
        question=step.question,
        mode=step.mode,
        level=step.problem.level if step.problem else None,
        misuse_kind=step.problem.misuse_kind if step.problem else "",
    )
    if len(marks) > 1:
        answer.blanks, answer.blanks_correct, answer.system_blanks_correct = (
            len(marks),
            sum(marks),
            sum(system_marks),
        )
    return answer


def save_answer(answer: Answer, learner: User) -> None:
    """Call it inside a transaction. A question that was left open says nothing about the learner."""
    step, is_attempt = answer.step, answer.choice != NO_CHOICE
    take_turn(learner)
    # Whoever has a set can see its keys, so only the bank counts on the scoreboard.
    is_contest = is_attempt and step.is_from_bank and not answer.prediction.abstains
    answer.is_first = is_contest and not first_attempt_at(learner.pk, step.problem_id)
    answer.save()
    add_to_tallies([answer])
    # A placement asks far above the learner's level, and its misses would fill their first lessons.
    if is_attempt and step.round.source != Source.PLACEMENT:
        remember(learner, step.question.shape, step.key, answer.choice, answer.answered_at)


def take_turn(learner: User) -> None:
    """One learner's answers take turns, so that only one of them can be a first attempt."""
    # SQLite has locked the whole database already.
    if connection.features.has_select_for_update:
        _lock(learner.pk)


@prepared
def _lock(learner_id: int) -> QuerySet[User, int]:
    return User.objects.select_for_update().filter(pk=learner_id).values_list("pk", flat=True)


def _step_for(problem: Problem, wanted: Mode) -> Step:
    mode = _mode_for(problem, wanted)
    shape, key = _as_asked(problem, mode)
    return Step(mode=mode, problem=problem if problem.pk else None, question=Question.of(shape), key=key)


def _mode_for(problem: Problem, wanted: Mode) -> str:
    """Many rounds mix kinds, so a problem may not suit the round's mode."""
    if KINDS[wanted] != problem.kind:
        return next((mode for mode in KINDS if KINDS[mode] == problem.kind), "")
    return Mode.CONFUSABLE if wanted == Mode.RANDOM and not problem.random_distractors else wanted


def _as_asked(problem: Problem, mode: str) -> tuple[Shape, Key]:
    if mode == Mode.RANDOM:
        return problem.with_random_options()
    return problem.without_options() if mode == Mode.TYPED else (problem.shape, problem.key)
