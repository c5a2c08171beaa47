"""What each exam asks about idioms: the parts of its mock paper, and so the problems to study for it."""

from dataclasses import dataclass

from django.db.models import QuerySet

from quiz.idioms.models import Level
from quiz.practice.models import Exam
from quiz.problems.models import Kind, Problem


@dataclass(frozen=True)
class Part:
    kind: Kind
    count: int
    levels: tuple[Level, ...] = (Level.EXAM,)
    # A pupil who sits the zhongkao need not know all that this part can ask.
    is_studied: bool = True

    def problems(self) -> QuerySet[Problem]:
        return Problem.objects.bank().filter(kind=self.kind, level__in=self.levels)


@dataclass(frozen=True)
class Paper:
    minutes: int
    parts: tuple[Part, ...]

    @property
    def questions(self) -> int:
        return sum(part.count for part in self.parts)


PAPERS = {
    Exam.CIVIL_SERVICE: Paper(18, (Part(Kind.PASSAGE, 20),)),
    Exam.GAOKAO: Paper(
        25, (Part(Kind.WRITTEN, 4), Part(Kind.CLOZE, 5), Part(Kind.COHERENCE, 4), Part(Kind.COMBINATION, 2))
    ),
    Exam.ZHONGKAO: Paper(
        15,
        (
            Part(Kind.CLOZE, 12, (Level.INTERMEDIATE, Level.ADVANCED)),
            Part(Kind.COHERENCE, 3, is_studied=False),
        ),
    ),
}
