"""The site's only way to the model."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from quiz.system.channel import Channel
from quiz.system.host import Host, State
from quiz.system.refusals import Refusal
from recommender.interface import ModelUnavailable, Prediction, Suggestion
from recommender.problems import Problem


class Client:
    """Calls the server's host. Outside a server, as in a command, it has a host of its own."""

    def __init__(self) -> None:
        self.host = Host(settings.DATA_DIR / "cache")
        self.channel: Channel | None = None

    def state(self) -> State:
        return (self.channel or self.host).state()

    def version(self) -> str:
        """Waits for a model if none is loaded yet."""
        return self.state().version or self._ask("version")

    def switch_to(self, name: str) -> None:
        self._call("switch_to", name)

    def predict(
        self, problems: Sequence[Problem], definitions: Mapping[str, str] | None = None
    ) -> tuple[str, list[Prediction]]:
        """The model's version, and its answers. Send few problems at a time: other callers wait."""
        return self._ask("predict", problems, definitions)

    def judge(self, sentences: Sequence[tuple[str, int, int]]) -> list[float]:
        return self._ask("judge", sentences)

    def describe(self, description: str, count: int) -> list[Suggestion]:
        return self._ask("describe", description, count)

    def _ask(self, method: str, *arguments: Any) -> Any:
        try:
            return self._call(method, *arguments)
        except ModelUnavailable as error:
            raise Refusal(_("The system cannot answer: %(cause)s") % {"cause": error}) from error
        except (EOFError, ConnectionError) as error:
            raise Refusal(_("The system is busy. Try again in a moment.")) from error

    def _call(self, method: str, *arguments: Any) -> Any:
        return (
            self.channel.call(method, *arguments) if self.channel else getattr(self.host, method)(*arguments)
        )


system = Client()
