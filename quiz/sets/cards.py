"""A draft or a saved problem as the teacher's pages show it."""

from dataclasses import dataclass
from functools import cached_property

from quiz.papers.exporting import KeyedProblem
from quiz.papers.importing import Doubt, Draft
from quiz.papers.importing.keys import key_text
from quiz.papers.importing.named_form import form_name
from quiz.problems.forms import Form, Piece, Shape
from quiz.problems.models import Prediction, Problem
from quiz.problems.segments import Segment

from .fixes import Fix, fixes_for
from .system_answers import confidence, strongly_disagrees


@dataclass
class Card:
    pk: int
    draft: Draft
    # Where the card's buttons send.
    url: str = ""
    is_left_out: bool = False
    prediction: Prediction | None = None

    @cached_property
    def form(self) -> Form:
        return self.draft.form

    @property
    def shape(self) -> Shape:
        return self.form.shape

    @cached_property
    def keyed(self) -> KeyedProblem:
        return KeyedProblem(self.shape, self.draft.answer, self.draft.explanation)

    @cached_property
    def is_whole(self) -> bool:
        return not self.draft.faults

    @property
    def prompt(self) -> str:
        return self.form.prompt

    @property
    def form_name(self) -> str:
        return form_name(self.draft.content)

    @property
    def body(self) -> list[tuple[str, list[Segment]]]:
        return _segmented(self.form.body)

    @property
    def options(self) -> list[tuple[str, list[Segment]]]:
        return _segmented(self.keyed.options)

    @property
    def has_short_options(self) -> bool:
        return all(len(piece.text) <= 6 for piece in self.keyed.options)

    @property
    def numbers_blanks(self) -> bool:
        return self.form.numbers_blanks

    @cached_property
    def doubts(self) -> list[tuple[Doubt, list[Fix]]]:
        return [(doubt, fixes_for(self.draft, doubt)) for doubt in self.draft.doubts]

    @property
    def system_choice(self) -> str:
        choice = self.prediction.choice if self.prediction else []
        return key_text(choice if isinstance(choice, int) else [[idiom] for idiom in choice])

    @property
    def system_confidence(self) -> float:
        return confidence(self.prediction) if self.prediction else 0.0

    @property
    def system_is_right(self) -> bool:
        key = self.draft.answer
        return self.prediction is not None and key is not None and bool(self.prediction.mark(key))

    @property
    def system_objects(self) -> bool:
        return self.prediction is not None and strongly_disagrees(self.prediction, self.draft.answer)

    @property
    def needs_a_look(self) -> bool:
        return not self.is_left_out and (bool(self.draft.doubts) or self.system_objects)


def draft_of(problem: Problem, number: int) -> Draft:
    return Draft(str(number), problem.content, problem.key, problem.explanation)


def whole_shapes(cards: list[Card]) -> dict[int, Shape]:
    return {card.pk: card.shape for card in cards if card.is_whole and not card.is_left_out}


def _segmented(pieces: list[Piece]) -> list[tuple[str, list[Segment]]]:
    return [(piece.label, piece.segments) for piece in pieces]
