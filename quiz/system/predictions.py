"""Storing questions and what the system makes of them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from quiz.idioms.queries import entries_for
from quiz.prepared import prepared
from quiz.problems.forms import Shape
from quiz.problems.models import Prediction, Question
from quiz.system.client import system
from recommender import interface

# Small, because a learner who needs the model waits for the batch in hand.
BATCH_SIZE = 4


def store_questions(shapes: Iterable[Shape]) -> list[Question]:
    return Question.objects.bulk_create([Question.of(shape) for shape in shapes], ignore_conflicts=True)


def stored_predictions(questions: Iterable[Question]) -> dict[str, Prediction]:
    """The present model's predictions by question digest, as far as it has made them."""
    stored = _predictions([question.digest for question in questions], system.version())
    return {prediction.question_id: prediction for prediction in stored}


def unpredicted(questions: Sequence[Question]) -> list[Question]:
    """Those that the present model has yet to answer."""
    known: set[str] = set()
    for start in range(0, len(questions), 500):
        stored = Prediction.objects.filter(question__in=questions[start : start + 500])
        known.update(stored.filter(model_version=system.version()).values_list("question", flat=True))
    return [question for question in questions if question.digest not in known]


def predictions_for(questions: Sequence[Question]) -> list[Prediction]:
    """A prediction for each stored question, made now if need be. Call it outside any transaction."""
    found = stored_predictions(questions)
    missing = list({q.digest: q for q in questions if q.digest not in found}.values())
    for start in range(0, len(missing), BATCH_SIZE):
        found |= _predict(missing[start : start + BATCH_SIZE])
    return [found[question.digest] for question in questions]


def prediction_fields(result: interface.Prediction) -> dict[str, Any]:
    """The model's result as it is stored."""
    choice = [blank[0]["idiom"] for blank in result.top] if result.answer is None else result.answer
    details = json.loads(json.dumps(asdict(result)), parse_float=lambda number: float(f"{float(number):.4g}"))
    details["attention"] = [[(s, e, round(w, 3)) for s, e, w in words] for words in result.attention]
    return {"choice": choice, "details": details}


def _predict(questions: Sequence[Question]) -> dict[str, Prediction]:
    """A question that the system has no way to answer gets an empty prediction."""
    asked: dict[str, Any] = {q.digest: q.shape for q in questions if q.form.system_can_answer}
    entries = entries_for(idiom for shape in asked.values() for idiom in shape.idioms)
    definitions = {text: entry.definition for text, entry in entries.items()}
    version, results = system.predict(list(asked.values()), definitions) if asked else (system.version(), [])
    answers, empty = dict(zip(asked, results, strict=True)), interface.Prediction()
    made = [
        Prediction(question=q, model_version=version, **prediction_fields(answers.get(q.digest, empty)))
        for q in questions
    ]
    # If another request stored a prediction first, that one counts.
    Prediction.objects.bulk_create(made, ignore_conflicts=True)
    return {p.question_id: p for p in _predictions([question.digest for question in questions], version)}


@prepared
def _predictions(digests: list[str], version: str) -> QuerySet[Prediction]:
    return Prediction.objects.filter(question__in=digests, model_version=version)
