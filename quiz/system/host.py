"""The one object that holds the model. It knows nothing of requests or the database."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from quiz.system import heap
from recommender.encoder.fetching import DownloadFailed, Progress, encoder_folder, print_progress
from recommender.interface import ModelUnavailable, Prediction, Recommender, Suggestion
from recommender.loading import load
from recommender.problems import Problem

logger = logging.getLogger(__name__)

# It ships with the project, so it answers at once and offline.
FIRST_MODEL = "bilstm"
# Between tries to download the encoder.
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 15, 600


@dataclass(frozen=True)
class State:
    name: str = ""
    version: str = ""
    # The name of a better model that is on its way.
    loading: str = ""
    error: str = ""
    # Per cent of the encoder, while it is being downloaded.
    downloaded: int | None = None


class Host:
    def __init__(self, cache_dir: Path, announce: Callable[[State], None] = lambda state: None) -> None:
        self._cache_dir, self._announce = cache_dir, announce
        self._model: Recommender | None = None
        self._loading, self._working = threading.RLock(), threading.Lock()
        self._set(State())

    def state(self) -> State:
        return self._state

    def start(self, name: str, after_first: Callable[[], None] = lambda: None) -> None:
        """Load the small model, so that the site answers soon, and then the one that is wanted."""
        self._start_with(FIRST_MODEL)
        after_first()
        self._warm_up()
        if name != FIRST_MODEL:
            self._wait_for_encoder(name)
            self._start_with(name)
            self._warm_up()

    def _start_with(self, name: str) -> None:
        try:
            self.switch_to(name)
        except ModelUnavailable as error:
            logger.error("The %s model is not available: %s", name, error)
        else:
            logger.info("The system now answers with %s.", self._state.version)

    def _warm_up(self) -> None:
        """The first use of the whole dictionary prepares it, which no search should wait for."""
        if self._model:
            self.describe("成语", 1)
        heap.trim()

    def _wait_for_encoder(self, name: str) -> None:
        def report(progress: Progress) -> None:
            # An error stays until the download gets further.
            if progress.percent != self._state.downloaded or progress.trouble:
                print_progress(progress)
                loading, error = ("", progress.trouble) if progress.trouble else (name, "")
                self._set(replace(self._state, loading=loading, downloaded=progress.percent, error=error))

        self._set(replace(self._state, loading=name))
        pause = FIRST_PAUSE_SECONDS
        while True:
            try:
                encoder_folder(report)
                break
            except (DownloadFailed, OSError) as error:
                logger.error("%s The next try is in %d seconds.", error, pause)
                self._set(replace(self._state, loading="", error=str(error)))
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        self._set(replace(self._state, loading=name, downloaded=None, error=""))

    def switch_to(self, name: str) -> None:
        """Load a model; the present one goes on answering until it is ready."""
        with self._loading:
            self._set(replace(self._state, loading=name))
            try:
                self._model = load(name, cache_dir=self._cache_dir)
            except Exception as error:  # Such as a full disk or too little memory, besides damaged files.
                self._set(replace(self._state, loading="", error=str(error) or repr(error)))
                raise ModelUnavailable(self._state.error) from error
            self._set(State(self._model.name, self._model.version))

    def version(self) -> str:
        return self._loaded().version

    def predict(
        self, problems: Sequence[Problem], definitions: Mapping[str, str] | None = None
    ) -> tuple[str, list[Prediction]]:
        """With the version that made them, since the model may be replaced at any moment."""
        with self._turn() as model:
            return model.version, model.predict(problems, definitions)

    def judge(self, sentences: Sequence[tuple[str, int, int]]) -> list[float]:
        with self._turn() as model:
            return model.judge(sentences)

    def describe(self, description: str, count: int) -> list[Suggestion]:
        with self._turn() as model:
            return model.describe(description, count)

    @contextmanager
    def _turn(self) -> Iterator[Recommender]:
        model = self._loaded()
        with self._working:
            yield model
        heap.trim()

    def _loaded(self) -> Recommender:
        if self._model is None:
            with self._loading:
                if self._model is None:
                    self.switch_to(FIRST_MODEL)
        assert self._model is not None
        return self._model

    def _set(self, state: State) -> None:
        self._state = state
        self._announce(state)
