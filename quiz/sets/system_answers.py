"""The system's answers to a teacher's problems, made a few at a time while a page shows the progress."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from quiz.accounts.models import User
from quiz.papers.importing.drafts import Answer
from quiz.problems.forms import Shape
from quiz.problems.models import Prediction, Question
from quiz.system.consultations import check_not_withheld, consultation, texts_in, while_patient
from quiz.system.predictions import BATCH_SIZE, predictions_for, store_questions, stored_predictions
from quiz.system.refusals import Busy, Refusal

# The system questions a key only when it is at least this sure of another option.
SURE = 0.85


@dataclass(frozen=True)
class SystemAnswers:
    # By the id of the problem or the preview's item.
    predictions: dict[int, Prediction]
    total: int
    # Why the system does not go on, if so.
    refusal: Refusal | None = None

    @property
    def done(self) -> int:
        return len(self.predictions)

    @property
    def is_finished(self) -> bool:
        return self.done == self.total

    @property
    def abstentions(self) -> int:
        return sum(prediction.abstains for prediction in self.predictions.values())

    @property
    def is_busy(self) -> bool:
        return isinstance(self.refusal, Busy)


def answers_so_far(user: User, shapes: Mapping[int, Shape]) -> SystemAnswers:
    questions = {pk: Question.of(shape) for pk, shape in shapes.items()}
    try:
        check_not_withheld(user, list(shapes.values()))
        stored = stored_predictions(questions.values())
    except Refusal as refusal:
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
    for start in while_patient(range(0, len(waiting), BATCH_SIZE)):
        batch = {pk: shapes[pk] for pk in waiting[start : start + BATCH_SIZE]}
        try:
            with consultation(user, texts_in(batch.values())):
                made = predictions_for(store_questions(batch.values()))
        except Refusal as refusal:
            return SystemAnswers(answers.predictions, answers.total, refusal)
        answers.predictions.update(zip(batch, made, strict=True))
    return answers


def strongly_disagrees(prediction: Prediction, key: Answer) -> bool:
    choice = prediction.choice
    return isinstance(choice, int) and key not in (None, choice) and confidence(prediction) >= SURE


def confidence(prediction: Prediction) -> float:
    choice = prediction.choice
    return prediction.details["probabilities"][choice] if isinstance(choice, int) else 0.0


def score(answers: SystemAnswers, keys: Mapping[int, Answer]) -> tuple[int, int]:
    """How many the system got right, out of those that have a key and that it can answer."""
    keyed = [p.mark(key) for pk, p in answers.predictions.items() if (key := keys[pk]) is not None]
    marks = [mark for mark in keyed if mark is not None]
    return sum(marks), len(marks)
