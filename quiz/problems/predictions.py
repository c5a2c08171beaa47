"""Storing questions and what the system makes of them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from django.db.models import QuerySet

from quiz.idioms.queries import entries_for
from quiz.prepared import prepared
from quiz.problems import system
from quiz.problems.model_host import on_host
from quiz.problems.models import Prediction, Question
from recommender import interface
from recommender.problems import Problem as Shape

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


@on_host
def _predict(questions: Sequence[Question]) -> dict[str, Prediction]:
    entries = entries_for(idiom for question in questions for idiom in question.shape.idioms)
    definitions = {text: entry.definition for text, entry in entries.items()}
    with system.model() as model:
        # A class often waits for the same question, which the model should answer once.
        done = {p.question_id for p in _predictions([q.digest for q in questions], model.version)}
        if missing := [question for question in questions if question.digest not in done]:
            results = model.predict([question.shape for question in missing], definitions)
            made = [_record(q, model.version, result) for q, result in zip(missing, results, strict=True)]
            # If another server stored a prediction first, that one counts.
            Prediction.objects.bulk_create(made, ignore_conflicts=True)
    stored = _predictions([question.digest for question in questions], model.version)
    return {prediction.question_id: prediction for prediction in stored}


@prepared
def _predictions(digests: list[str], version: str) -> QuerySet[Prediction]:
    return Prediction.objects.filter(question__in=digests, model_version=version)


def _record(question: Question, version: str, result: interface.Prediction) -> Prediction:
    choice = [blank[0]["idiom"] for blank in result.top] if result.answer is None else result.answer
    details = asdict(result)
    details["attention"] = [[(s, e, round(w, 3)) for s, e, w in words] for words in result.attention]
    return Prediction(question=question, model_version=version, choice=choice, details=details)
