"""The figures of a report, from plain marks."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

MOST_BARS = 11
# With fewer pupils a correlation says nothing.
FEWEST_FOR_DISCRIMINATION = 5


@dataclass(frozen=True)
class Bar:
    lowest: int
    highest: int
    pupils: int
    # Percent of the tallest bar.
    height: int
    holds_system: bool


def discrimination(marks: Sequence[int], scores: Sequence[int]) -> float | None:
    """The correlation between one question's marks and the scores on all the others."""
    rest = [score - mark for mark, score in zip(marks, scores, strict=True)]
    if len(marks) < FEWEST_FOR_DISCRIMINATION or len(set(marks)) < 2 or len(set(rest)) < 2:
        return None
    return statistics.correlation(marks, rest)


def distribution(scores: Sequence[int], total: int, system_score: int | None) -> list[Bar]:
    width = math.ceil((total + 1) / MOST_BARS)
    counts = Counter(score // width for score in scores)
    tallest = max(counts.values(), default=1)
    return [
        Bar(
            lowest=index * width,
            highest=min(total, (index + 1) * width - 1),
            pupils=counts[index],
            height=round(100 * counts[index] / tallest),
            holds_system=system_score is not None and system_score // width == index,
        )
        for index in range(total // width + 1)
    ]
