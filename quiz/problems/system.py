"""The recommender that lives in the server, and the bounds on its work."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.conf import settings
from django.dispatch import Signal
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from quiz.problems import heap
from quiz.problems.model_host import HostLost, is_host, on_host
from quiz.problems.traffic import give_way
from quiz.problems.turns import Turns, Urgency, current_urgency
from recommender.interface import ModelUnavailable, Recommender
from recommender.loading import load

# It ships with the project, so it answers at once and offline.
FIRST_MODEL = "bilstm"
MAX_CONSULTATIONS = 2
# Every answer needs the version, so a process without the model asks for it only this often.
VERSION_SECONDS = 1

# Sent with `texts` and `user` before the system answers a user's own text. A receiver may raise `Withheld`.
consulting = Signal()


class Refusal(Exception):
    """The system does not answer; the message tells the user why."""

    status = 503


class Busy(Refusal):
    status = 429


class Withheld(Refusal):
    status = 403


@dataclass(frozen=True)
class State:
    name: str = ""
    version: str = ""
    # The name of a better model that is on its way.
    loading: str = ""
    error: str = ""


_model: Recommender | None = None
_state = State()
_heard_version, _heard_at = "", 0.0
_loading = threading.RLock()
_turns = Turns()
_consultations = threading.BoundedSemaphore(MAX_CONSULTATIONS)


def state() -> State:
    try:
        return _host_state()
    except HostLost:
        return State()


@on_host
def _host_state() -> State:
    return _state


def switch_to(name: str) -> None:
    """Load a model; the present one goes on answering until it is ready."""
    global _model, _state
    with _loading:
        _state = replace(_state, loading=name)
        try:
            loaded = load(name, cache_dir=settings.DATA_DIR / "cache")
        except Exception as error:  # Such as a full disk or too little memory, besides damaged files.
            _state = replace(_state, loading="", error=str(error) or repr(error))
            raise ModelUnavailable(_state.error) from error
        _model, _state = loaded, State(loaded.name, loaded.version)


@contextmanager
def model() -> Iterator[Recommender]:
    """The model, for one thread at a time. Hold it briefly: learners wait behind you.

    In a server, use it inside an `on_host` function.
    """
    with _turns.take(current_urgency.get()):
        yield _present_model()
    heap.trim()
    if current_urgency.get() == Urgency.CONSULTATION:
        give_way()


def version() -> str:
    global _heard_version, _heard_at
    if is_host() or time.monotonic() - _heard_at > VERSION_SECONDS:
        _heard_version, is_final = _host_version()
        _heard_at = time.monotonic() if is_final else 0.0
    return _heard_version


@on_host
def _host_version() -> tuple[str, bool]:
    return _present_model().version, not _state.loading


def _present_model() -> Recommender:
    if _model is None:
        with _loading:
            try:
                if _model is None:
                    switch_to(FIRST_MODEL)
            except ModelUnavailable as error:
                raise Refusal(_("The system cannot answer: %(cause)s") % {"cause": error}) from error
    assert _model is not None
    return _model


@contextmanager
def urgency(level: Urgency) -> Iterator[None]:
    """Let more urgent work go before this thread's."""
    token = current_urgency.set(level)
    try:
        yield
    finally:
        current_urgency.reset(token)


@contextmanager
def consultation(user: User | None, texts: Sequence[str]) -> Iterator[None]:
    """Admit model work on a user's own texts. Only a few run at once, so that quizzes never stall."""
    consulting.send(None, user=user, texts=texts)
    if not _consultations.acquire(blocking=False):
        raise Busy(_("The system is busy. Try again in a moment."))
    try:
        with urgency(Urgency.CONSULTATION):
            yield
    finally:
        _consultations.release()
