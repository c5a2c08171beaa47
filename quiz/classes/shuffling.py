"""The order in which one pupil sees the questions and their options."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from quiz.classes.models import Attempt, Item
from quiz.problems.forms import Shape
from quiz.problems.keys import Choice


def new_layout(items: Sequence[Item], shuffle: bool) -> list[tuple[int, list[int]]]:
    layout = [(item.number, list(range(item.question.shape.choice_count))) for item in items]
    if shuffle:
        for item, (_, order) in zip(items, layout, strict=True):
            if item.question.form.may_be_reordered:
                random.shuffle(order)
        random.shuffle(layout)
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
        return self.item.question.form.reordered(self.order) if self.order else self.item.question.shape

    def to_stored(self, shown: Choice) -> Choice:
        return self.order[shown] if isinstance(shown, int) else shown

    def to_shown(self, stored: Choice | None) -> Choice | None:
        return self.order.index(stored) if isinstance(stored, int) else stored
