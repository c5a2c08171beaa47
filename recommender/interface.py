"""What every model offers and what it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypedDict

from recommender.problems import Problem

# Start, end and weight of one word. The weights over one text sum to 1.
Highlight = tuple[int, int, float]


class ModelUnavailable(RuntimeError):
    """The model cannot be loaded; the message names the cause and the remedy."""


class Suggestion(TypedDict):
    idiom: str
    probability: float


@dataclass(frozen=True)
class Prediction:
    # The index of the chosen option; None for a cloze without options.
    answer: int | None = None
    probabilities: list[float] = field(default_factory=list)
    # Per option of a cloze, per sentence of a coherence problem, or per suggestion (blank by blank).
    attention: list[list[Highlight]] = field(default_factory=list)
    # Coherence only: per sentence, the probability that its idiom is used correctly.
    fits: list[float] = field(default_factory=list)
    # Cloze without options only: per blank, the ten best idioms of the dictionary.
    top: list[list[Suggestion]] = field(default_factory=list)


class Recommender(Protocol):
    name: str
    # Changes whenever the weights do, such as "bert-3f9a1c2e".
    version: str

    def predict(
        self, problems: Sequence[Problem], definitions: Mapping[str, str] | None = None
    ) -> list[Prediction]:
        """Answer each problem. `definitions` serve for idioms that the model's own lexicon lacks."""
        ...

    def judge(self, sentences: Sequence[tuple[str, int, int]]) -> list[float]:
        """For each (text, start, end), the probability that the idiom at that place is used correctly."""
        ...

    def describe(self, description: str, count: int) -> list[Suggestion]:
        """The lexicon's idioms that are nearest in meaning to a Chinese description, best first."""
        ...
