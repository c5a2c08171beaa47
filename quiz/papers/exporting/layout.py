"""A problem with its key, as it is set out on paper."""

from dataclasses import dataclass
from typing import Any

from quiz.papers.importing.drafts import Answer
from quiz.problems.forms import Piece, Shape, form_of
from quiz.problems.labels import CIRCLED, LETTERS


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


def form_name(content: dict[str, Any]) -> str:
    """Which of the importer's `FORM_NAMES` a problem has."""
    return content.get("ask") or content.get("task") or ("plain" if "question" in content else "cloze")


def key_text(answer: Answer) -> str:
    if isinstance(answer, int):
        return LETTERS[answer]
    blanks = ["/".join(accepted) for accepted in answer or []]
    return blanks[0] if len(blanks) == 1 else "　".join(map("".join, zip(CIRCLED, blanks, strict=False)))
