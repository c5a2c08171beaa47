import random

import pytest

from quiz.practice.tests.playing import play
from quiz.problems.models import Prediction, Problem
from quiz.system import shipped
from quiz.system.client import system
from recommender.loading import MODEL_NAMES, load

STALE = "Run: manage.py predict_bank"
SAMPLE_SIZE = 24


@pytest.fixture(scope="module")
def questions(bundled_records):
    return shipped.bank_questions(Problem(**record) for record in bundled_records[2].values())


def numbers(details):
    """Of an open question only the best probability, since near ties may change places."""
    return [*details["probabilities"], *details["fits"], *(top[0]["probability"] for top in details["top"])]


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_the_shipped_answers_are_the_present_models_to_the_present_bank(name, questions):
    answers = shipped.read_shipped(name)
    assert answers.keys() == questions.keys(), STALE
    sample = random.Random(0).sample(sorted(questions), SAMPLE_SIZE)
    fresh = load(name).predict([questions[digest].shape for digest in sample])
    gaps = [
        abs(stored - made)
        for digest, result in zip(sample, fresh, strict=True)
        for stored, made in zip(numbers(answers[digest]["details"]), numbers(vars(result)), strict=True)
    ]
    # Eight-bit arithmetic differs a little with the processor and with the other questions of a batch.
    assert sum(gaps) / len(gaps) < 0.03, f"{STALE} --anew"


def test_answers_of_other_weights_are_not_used(monkeypatch):
    monkeypatch.setattr(shipped, "model_version", lambda name: f"{name}-newer")
    assert shipped.read_shipped("bilstm") == {}


def test_the_bank_is_played_without_the_model_and_an_edited_problem_with_it(bank, client):
    system.version()
    for _ in range(2):
        shipped.store_shipped("bilstm")
    stored = Prediction.objects.count()
    for mode in ("random", "confusable", "typed", "written", "passage", "coherence", "combination"):
        play(client, mode)
    assert Prediction.objects.count() == stored > 0

    problem = Problem.objects.filter(kind="cloze").first()
    problem.content["text"] = "改过的句子是____。"
    problem.save()
    Problem.objects.exclude(pk=problem.pk).update(is_retired=True)
    shipped.store_shipped("bilstm")
    play(client, "confusable", level=problem.level)
    assert Prediction.objects.count() == stored + 1
