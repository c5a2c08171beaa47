"""A problem with its key, as it is set out on paper."""

from dataclasses import dataclass

from quiz.papers.importing.drafts import Answer
from quiz.papers.importing.keys import key_text
from quiz.problems.forms import Piece, Shape, form_of


@dataclass(frozen=True)
class KeyedProblem:
    problem: Shape
    answer: Answer = None
    explanation: str = ""

    @property
    def stem(self) -> str:
        return form_of(self.problem).stem

    @property
    def body(self) -> list[Piece]:
        return form_of(self.problem).printed_body

    @property
    def options(self) -> list[Piece]:
        return form_of(self.problem).options

    @property
    def key(self) -> str:
        return key_text(self.answer)
