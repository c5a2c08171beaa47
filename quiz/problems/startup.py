"""Bringing the system up in a server process."""

import logging
import threading

from django.conf import settings
from django.db import connection

from quiz.problems import system
from quiz.problems.models import Kind, Problem
from quiz.problems.predictions import BATCH_SIZE, predictions_for, store_questions
from recommender.interface import ModelUnavailable

logger = logging.getLogger(__name__)


def start_system() -> None:
    threading.Thread(target=_bring_up, name="system start", daemon=True).start()


def _bring_up() -> None:
    for name in dict.fromkeys([system.FIRST_MODEL, settings.RECOMMENDER_MODEL]):
        try:
            system.switch_to(name)
            logger.info("The system now answers with %s.", system.state().version)
        except ModelUnavailable as error:
            logger.error("The %s model is not available: %s", name, error)
    if settings.PRECOMPUTE_PREDICTIONS and system.state().version:
        predict_bank()
    connection.close()


def predict_bank() -> None:
    """Answer every form of every problem in the bank, so that no learner waits for the model."""
    problems = list(Problem.objects.bank())
    clozes = [problem for problem in problems if problem.kind == Kind.CLOZE]
    shapes = [problem.with_random_options()[0] for problem in clozes]
    shapes += [problem.shape for problem in problems]
    shapes += [problem.without_options()[0] for problem in clozes]
    for start in range(0, len(shapes), 25 * BATCH_SIZE):
        predictions_for(store_questions(shapes[start : start + 25 * BATCH_SIZE]))
