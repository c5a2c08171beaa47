"""Where the points of the accuracy chart lie, in percent of its width and height."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from quiz.practice.scores import Score

LEFT, RIGHT, TOP, BOTTOM = 17, 93, 6, 84
MOST_LABELS = 5


@dataclass(frozen=True)
class Column:
    x: float
    learner_y: float
    system_y: float
    label: date | None


def height(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def columns(periods: Sequence[tuple[date, Score]]) -> list[Column]:
    last = len(periods) - 1
    every = last // MOST_LABELS + 1
    return [
        Column(
            round(LEFT + (RIGHT - LEFT) * (index / last if last else 0.5), 1),
            height(score.share),
            height(score.system_share),
            start if (last - index) % every == 0 else None,
        )
        for index, (start, score) in enumerate(periods)
    ]
