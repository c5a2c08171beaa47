"""A draft or a saved problem as the teacher's pages show it."""

from dataclasses import dataclass
from functools import cached_property

from quiz.problems.asking import prompt
from quiz.problems.exporting import KeyedProblem
from quiz.problems.exporting.layout import Piece, key_text
from quiz.problems.importing import Doubt, Draft
from quiz.problems.keys import is_correct
from quiz.problems.models import Prediction, Problem
from quiz.problems.segments import Segment, segments
from quiz.problems.traffic import giving_way
from recommender.problems import Cloze, Coherence, Sentence
from recommender.problems import Problem as Shape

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
    def shape(self) -> Shape:
        """Built without the usual checks, since a faulty draft is shown too."""
        content = self.draft.content
        options = [tuple(o) if isinstance(o, list) else (o,) for o in content.get("options", [])]
        if "sentences" not in content:
            return Cloze(content["text"], tuple(options))
        return Coherence(tuple(Sentence(**s) for s in content["sentences"]), content["ask"], tuple(options))

    @cached_property
    def keyed(self) -> KeyedProblem:
        return KeyedProblem(self.shape, self.draft.answer, self.draft.explanation)

    @cached_property
    def is_whole(self) -> bool:
        return not self.draft.faults

    @property
    def prompt(self) -> str:
        return prompt(self.shape)

    @property
    def body(self) -> list[tuple[str, list[Segment]]]:
        return _segmented(self.keyed.body)

    @property
    def options(self) -> list[tuple[str, list[Segment]]]:
        return _segmented(self.keyed.options)

    @property
    def has_short_options(self) -> bool:
        return all(len(piece.text) <= 6 for piece in self.keyed.options)

    @property
    def numbers_blanks(self) -> bool:
        return isinstance(self.shape, Cloze) and self.shape.blanks > 1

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
        return self.prediction is not None and key is not None and is_correct(key, self.prediction.choice)

    @property
    def system_objects(self) -> bool:
        return self.prediction is not None and strongly_disagrees(self.prediction, self.draft.answer)

    @property
    def needs_a_look(self) -> bool:
        return not self.is_left_out and (bool(self.draft.doubts) or self.system_objects)


def draft_of(problem: Problem, number: int) -> Draft:
    return Draft(str(number), problem.content, problem.key, problem.explanation)


def whole_shapes(cards: list[Card]) -> dict[int, Shape]:
    return {card.pk: card.shape for card in giving_way(cards) if card.is_whole and not card.is_left_out}


def _segmented(pieces: list[Piece]) -> list[tuple[str, list[Segment]]]:
    return [(piece.label, segments(piece.text, idiom=piece.idiom)) for piece in pieces]
