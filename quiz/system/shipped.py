"""Each model's answers to the bundled bank. They are the same everywhere, so they ship beside its weights."""

import json
import lzma
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db import transaction

from quiz.prepared import insert
from quiz.problems.models import Prediction, Problem, Question
from recommender.interface import ModelUnavailable
from recommender.manifest import Manifest
from recommender.resources import WEIGHTS_DIR

# The fields of `Prediction` by question digest.
Answers = dict[str, dict[str, Any]]


def shipped_file(name: str) -> Path:
    return WEIGHTS_DIR / name / "bank.json.xz"


def read_shipped(name: str) -> Answers:
    """Empty if the file was made by other weights than the model now has."""
    shipped = json.loads(lzma.decompress(shipped_file(name).read_bytes()))
    return shipped["answers"] if shipped["version"] == model_version(name) else {}


def write_shipped(name: str, answers: Answers) -> None:
    shipped = {"version": model_version(name), "answers": dict(sorted(answers.items()))}
    shipped_file(name).write_bytes(lzma.compress(json.dumps(shipped, separators=(",", ":")).encode()))


def model_version(name: str) -> str:
    return Manifest.read(WEIGHTS_DIR / name).version


def bank_questions(problems: Iterable[Problem]) -> Mapping[str, Question]:
    """Every way in which these problems can be asked, by digest."""
    questions = (Question.of(shape) for problem in problems for shape in problem.shapes_asked())
    return {question.digest: question for question in questions}


def store_shipped(*names: str) -> None:
    """Put these models' answers to the bank into the database, where they are not there already."""
    questions = bank_questions(Problem.objects.bank())
    for name in names:
        # A damaged model is reported by the server, which can still answer with the other.
        with suppress(ModelUnavailable):
            _store_answers(name, questions)


@transaction.atomic
def _store_answers(name: str, questions: Mapping[str, Question]) -> None:
    version = model_version(name)
    stored = set(Prediction.objects.filter(model_version=version).values_list("question", flat=True))
    if not (missing := questions.keys() - stored):
        return
    answers = {digest: fields for digest, fields in read_shipped(name).items() if digest in missing}
    Question.objects.bulk_create(map(questions.__getitem__, answers), ignore_conflicts=True)
    rows = (Prediction(question_id=digest, model_version=version, **answers[digest]) for digest in answers)
    insert(Prediction, rows)
