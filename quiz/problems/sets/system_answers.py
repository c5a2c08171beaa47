"""The system's answers to a teacher's problems, made a few at a time while a page shows the progress."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from quiz.accounts.models import User
from quiz.problems import system
from quiz.problems.importing.drafts import Answer
from quiz.problems.keys import is_correct
from quiz.problems.models import Prediction, Question
from quiz.problems.predictions import BATCH_SIZE, predictions_for, store_questions, stored_predictions
from quiz.problems.traffic import giving_way
from recommender.problems import Cloze
from recommender.problems import Problem as Shape

SECONDS_PER_STEP = 1.0
# The system questions a key only when it is at least this sure of another option.
SURE = 0.85


@dataclass(frozen=True)
class SystemAnswers:
    # By the id of the problem or the preview's item.
    predictions: dict[int, Prediction]
    total: int
    # Why the system does not go on, if so.
    refusal: system.Refusal | None = None

    @property
    def done(self) -> int:
        return len(self.predictions)

    @property
    def is_finished(self) -> bool:
        return self.done == self.total

    @property
    def is_busy(self) -> bool:
        return isinstance(self.refusal, system.Busy)


def check_not_withheld(user: User, shapes: Sequence[Shape]) -> None:
    """Raises `Withheld` if one of the problems is in an exam whose results are not released."""
    system.consulting.send(None, user=user, texts=_texts(shapes))


def answers_so_far(user: User, shapes: Mapping[int, Shape]) -> SystemAnswers:
    questions = {pk: Question.of(shape) for pk, shape in giving_way(shapes.items())}
    try:
        check_not_withheld(user, list(shapes.values()))
        stored = stored_predictions(questions.values())
    except system.Refusal as refusal:
        return SystemAnswers({}, len(shapes), refusal)
    return SystemAnswers(
        {pk: stored[q.digest] for pk, q in questions.items() if q.digest in stored}, len(shapes)
    )


def answer_more(user: User, shapes: Mapping[int, Shape], first: Sequence[int] = ()) -> SystemAnswers:
    """Work for about a second, starting with the problems that are on the screen."""
    answers = answers_so_far(user, shapes)
    if answers.refusal:
        return answers
    waiting = [
        pk for pk in dict.fromkeys([*first, *shapes]) if pk in shapes and pk not in answers.predictions
    ]
    deadline = time.monotonic() + SECONDS_PER_STEP
    for start in range(0, len(waiting), BATCH_SIZE):
        batch = {pk: shapes[pk] for pk in waiting[start : start + BATCH_SIZE]}
        try:
            with system.consultation(user, _texts(list(batch.values()))):
                made = predictions_for(store_questions(batch.values()))
        except system.Refusal as refusal:
            return SystemAnswers(answers.predictions, answers.total, refusal)
        answers.predictions.update(zip(batch, made, strict=True))
        if time.monotonic() > deadline:
            break
    return answers


def strongly_disagrees(prediction: Prediction, key: Answer) -> bool:
    choice = prediction.choice
    return isinstance(choice, int) and key not in (None, choice) and confidence(prediction) >= SURE


def confidence(prediction: Prediction) -> float:
    choice = prediction.choice
    return prediction.details["probabilities"][choice] if isinstance(choice, int) else 0.0


def score(answers: SystemAnswers, keys: Mapping[int, Answer]) -> tuple[int, int]:
    """How many the system got right, out of those that have a key."""
    marks = [
        is_correct(key, p.choice) for pk, p in answers.predictions.items() if (key := keys[pk]) is not None
    ]
    return sum(marks), len(marks)


def _texts(shapes: Sequence[Shape]) -> list[str]:
    return [
        text
        for shape in shapes
        for text in ([shape.text] if isinstance(shape, Cloze) else [s.text for s in shape.sentences])
    ]
