"""The server's background thread: it loads the model, then answers questions before learners do."""

import gc
import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count
from multiprocessing.connection import Listener

from django.conf import settings
from django.core.signals import request_started
from django.db import DatabaseError, connection

from quiz.problems import heap, system, traffic
from quiz.problems.model_host import on_host, share
from quiz.problems.models import Kind, Problem, Question
from quiz.problems.predictions import predictions_for, store_questions, unpredicted
from quiz.problems.turns import Urgency
from recommender.interface import ModelUnavailable
from recommender.problems import Problem as Shape

logger = logging.getLogger(__name__)

# The bank is worked through only in pauses of this length between requests.
QUIET_SECONDS = 0.05
MAX_EXPECTED = 10_000
# About as many questions as the model answers while a learner reads one.
BACKLOG = 20
# More new questions a minute would take the processor from the pages.
NEW_A_MINUTE = 40
PAUSE_AFTER_FAULT_SECONDS = 10

# The questions of running rounds, by their place in the round.
_expected: queue.PriorityQueue[tuple[int, int, Question]] = queue.PriorityQueue()
# The digests of those that are answered or queued.
_in_hand: set[str] = set()
_latest_arrivals: deque[float] = deque(maxlen=NEW_A_MINUTE)
_arrivals = count()
_working = threading.Event()
_precomputing = threading.Event()


def start_system(listener: Listener | None = None) -> None:
    """Of the processes that share a listener, only one loads the model."""
    request_started.connect(traffic.note_request)
    if listener:
        share(listener, _start)
    else:
        _start()


@on_host
def is_precomputing() -> bool:
    return _precomputing.is_set()


@on_host
def is_behind() -> bool:
    """Whether learners would soon wait if they were asked more questions that are new to the model."""
    is_crowded = len(_latest_arrivals) == NEW_A_MINUTE and time.monotonic() - _latest_arrivals[0] < 60
    return is_crowded or _expected.qsize() > BACKLOG


def is_in_hand(digest: str) -> bool:
    return bool(in_hand_among({digest}))


@on_host
def in_hand_among(digests: set[str]) -> set[str]:
    return digests & _in_hand


def expect(questions: Sequence[Question]) -> None:
    """Have these stored questions answered while their learner is still reading them."""
    if _is_working():
        _queue(unpredicted(questions), [question.digest for question in questions])


def bank_shapes() -> Iterator[Shape]:
    """Every form of every problem in the bank, in the order in which new learners meet them."""
    problems = sorted(Problem.objects.bank(), key=lambda problem: problem.level or 0)
    clozes = [problem for problem in problems if problem.kind == Kind.CLOZE]
    yield from (problem.with_random_options()[0] for problem in clozes)
    yield from (problem.shape for problem in problems)
    yield from (problem.without_options()[0] for problem in clozes)


@on_host
def _is_working() -> bool:
    return _working.is_set() and _expected.qsize() < MAX_EXPECTED


@on_host
def _queue(new: Sequence[Question], digests: Sequence[str]) -> None:
    for place, question in enumerate(new):
        if question.digest not in _in_hand:
            _latest_arrivals.append(time.monotonic())
            _expected.put((place, next(_arrivals), question))
    _in_hand.update(digests)


def _start() -> None:
    if settings.PRECOMPUTE_PREDICTIONS:
        _precomputing.set()
    threading.Thread(target=_run, name="system", daemon=True).start()


def _run() -> None:
    _load_models()
    _working.set()
    while system.state().version:
        try:
            with system.urgency(Urgency.BACKGROUND):
                _work()
        except DatabaseError as error:
            logger.error("The system could not store its answers, and will try again: %s", error)
            connection.close()
            time.sleep(PAUSE_AFTER_FAULT_SECONDS)
    _working.clear()
    _precomputing.clear()


def _load_models() -> None:
    for name in dict.fromkeys([system.FIRST_MODEL, settings.RECOMMENDER_MODEL]):
        try:
            system.switch_to(name)
            logger.info("The system now answers with %s.", system.state().version)
        except ModelUnavailable as error:
            logger.error("The %s model is not available: %s", name, error)
    # torch brings a million objects, and every request would pause while the collector walks them.
    gc.collect()
    gc.freeze()
    heap.trim()


def _work() -> None:
    if _precomputing.is_set():
        for question in unpredicted([Question.of(shape) for shape in bank_shapes()]):
            while not _expected.empty() or not traffic.is_quiet_for(QUIET_SECONDS):
                _answer_expected(QUIET_SECONDS)
            _answer(*store_questions([question.shape]))
        _precomputing.clear()
    while True:
        _answer_expected(None)


def _answer_expected(patience: float | None) -> None:
    try:
        *_, question = _expected.get(timeout=patience)
    except queue.Empty:
        return
    _answer(question)


def _answer(question: Question) -> None:
    try:
        predictions_for([question])
    except DatabaseError:
        raise
    except Exception:
        logger.exception("The system could not answer the question %s.", question)
