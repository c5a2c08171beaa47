"""The order in which one pupil sees the questions and their options."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from quiz.classes.models import Attempt, Item
from quiz.problems.keys import Choice
from recommender.problems import Coherence
from recommender.problems import Problem as Shape


def new_layout(items: Sequence[Item], shuffle: bool) -> list[tuple[int, list[int]]]:
    layout = [(item.number, list(range(item.question.shape.choice_count))) for item in items]
    if shuffle:
        random.shuffle(layout)
        for _, order in layout:
            random.shuffle(order)
    return layout


@dataclass(frozen=True)
class Shown:
    """An item as one pupil sees it. `order[i]` is the item's own index of the option shown at i."""

    item: Item
    order: list[int]

    @classmethod
    def at(cls, attempt: Attempt, position: int) -> "Shown":
        number, order = attempt.layout[position - 1]
        return cls(attempt.assignment.items.select_related("question").get(number=number), order)

    @property
    def shape(self) -> Shape:
        shape = self.item.question.shape
        if isinstance(shape, Coherence) and not shape.options:
            return replace(shape, sentences=tuple(shape.sentences[index] for index in self.order))
        return replace(shape, options=tuple(shape.options[index] for index in self.order))  # type: ignore[arg-type]

    def to_stored(self, shown: Choice) -> Choice:
        return self.order[shown] if isinstance(shown, int) else shown

    def to_shown(self, stored: Choice | None) -> Choice | None:
        return self.order.index(stored) if isinstance(stored, int) else stored
