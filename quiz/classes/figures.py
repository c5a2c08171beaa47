"""The figures of a report."""

import math
import statistics
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from quiz.problems.models import ProblemCopy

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


class ClassFigures(ABC):
    """What the report of an assignment and that of a game both say about the class."""

    items: Sequence[ProblemCopy]

    @property
    @abstractmethod
    def scores(self) -> list[int]: ...

    @property
    @abstractmethod
    def full_marks(self) -> int: ...

    @property
    @abstractmethod
    def system_on_scale(self) -> int | None:
        """The system's score, if it is out of the same marks as the pupils'."""

    @property
    def mean(self) -> float:
        return statistics.fmean(self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)

    @property
    def distribution(self) -> list[Bar]:
        return distribution(self.scores, self.full_marks, self.system_on_scale)

    @property
    def model_versions(self) -> list[str]:
        return sorted({item.prediction.model_version for item in self.items if item.prediction})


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
