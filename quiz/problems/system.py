"""The recommender that lives in this process, and the bounds on its work."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.conf import settings
from django.dispatch import Signal
from django.utils.translation import gettext as _

from quiz.accounts.models import User
from recommender.interface import ModelUnavailable, Recommender
from recommender.loading import load

# It ships with the project, so it answers at once and offline.
FIRST_MODEL = "bilstm"
MAX_CONSULTATIONS = 2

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
_turn = threading.RLock()
_consultations = threading.BoundedSemaphore(MAX_CONSULTATIONS)


def state() -> State:
    return _state


def switch_to(name: str) -> None:
    """Load a model; the present one goes on answering until it is ready."""
    global _model, _state
    _state = replace(_state, loading=name)
    try:
        loaded = load(name, cache_dir=settings.DATA_DIR / "cache")
    except ModelUnavailable as error:
        _state = replace(_state, loading="", error=str(error))
        raise
    with _turn:
        _model, _state = loaded, State(loaded.name, loaded.version)


@contextmanager
def model() -> Iterator[Recommender]:
    """The model, for one thread at a time. Hold it briefly: learners wait behind you."""
    with _turn:
        if _model is None:
            try:
                switch_to(FIRST_MODEL)
            except ModelUnavailable as error:
                raise Refusal(_("The system cannot answer: %(cause)s") % {"cause": error}) from error
        assert _model is not None
        yield _model


def version() -> str:
    if not _state.version:
        with model():
            pass
    return _state.version


@contextmanager
def consultation(user: User | None, texts: Sequence[str]) -> Iterator[None]:
    """Admit model work on a user's own texts. Only a few run at once, so that quizzes never stall."""
    consulting.send(None, user=user, texts=texts)
    if not _consultations.acquire(blocking=False):
        raise Busy(_("The system is busy. Try again in a moment."))
    try:
        yield
    finally:
        _consultations.release()
