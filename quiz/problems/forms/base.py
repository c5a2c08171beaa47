"""What every form of question does. The defaults are those of a question with options."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from quiz.problems.keys import NO_CHOICE, Choice, Key
from quiz.problems.labels import LETTERS
from quiz.problems.reasons import Reason
from quiz.problems.rows import Facts, Feedback
from quiz.problems.segments import Segment, segments
from recommender.problems import parse_problem

EXCERPT_LENGTH = 70


class Shape(Protocol):
    """A problem as it is shown. It has no field for the key, so a page or a model cannot be handed one."""

    @property
    def choice_count(self) -> int: ...

    @property
    def idioms(self) -> list[str]: ...

    def to_json(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Piece:
    """A line of a problem: a label such as A or ①, the text, and the tested idiom in it, if any."""

    label: str
    text: str
    idiom: str = ""

    @property
    def around_idiom(self) -> tuple[str, str, str]:
        return self.text.partition(self.idiom) if self.idiom else (self.text, "", "")

    @property
    def segments(self) -> list[Segment]:
        return segments(self.text, idiom=self.idiom)


S = TypeVar("S", bound=Shape)


@dataclass(frozen=True)
class Form(ABC, Generic[S]):
    shape: S

    # The name of a file in templates/jinja/forms/ with the macros `ask` and `explain`.
    template: ClassVar[str]
    system_can_answer: ClassVar[bool] = True
    # Words must not be broken at the end of a line, as sentences may.
    options_are_words: ClassVar[bool] = False

    @property
    def blanks_are_characters(self) -> bool:
        """Such blanks are drawn narrow, and the idioms around them are not broken."""
        return False

    # Reading it

    @staticmethod
    @abstractmethod
    def claims(data: Mapping[str, Any]) -> bool:
        """Whether this JSON is meant as this form."""

    @staticmethod
    def parse(data: Mapping[str, Any]) -> Shape:
        return parse_problem(data)

    @staticmethod
    @abstractmethod
    def unchecked(content: Mapping[str, Any]) -> Shape:
        """Like `parse`, for content that has the right fields but may break their rules."""

    @property
    @abstractmethod
    def kind(self) -> str:
        """A value of `Kind`."""

    # Showing it

    @property
    @abstractmethod
    def prompt(self) -> str:
        """What to do, in the reader's language."""

    @property
    @abstractmethod
    def stem(self) -> str:
        """What to do, as a Chinese exam paper words it."""

    @property
    @abstractmethod
    def texts(self) -> list[str]:
        """The running text, by which the problem is recognised."""

    @property
    def excerpt(self) -> str:
        # A blank that was cut short goes altogether.
        return re.sub("(?<!_)_{1,3}…$", "…", Truncator(self.texts[0]).chars(EXCERPT_LENGTH))

    @property
    def body(self) -> list[Piece]:
        return [Piece("", text) for text in self.texts]

    @property
    def printed_body(self) -> list[Piece]:
        """What stands between the stem and the options on paper."""
        return self.body

    @property
    def options(self) -> list[Piece]:
        return [
            Piece(label, self.option_text(i)) for i, label in enumerate(LETTERS[: self.shape.choice_count])
        ]

    @property
    def numbers_blanks(self) -> bool:
        return False

    @abstractmethod
    def option_text(self, index: int) -> str: ...

    def choice_text(self, choice: Choice | Key) -> str:
        return self.option_text(choice) if isinstance(choice, int) else "　".join(self.chosen_idioms(choice))

    def reordered(self, order: Sequence[int]) -> S:
        """The shape with its choices in another order."""
        shape: Any = self.shape
        return replace(shape, options=tuple(shape.options[index] for index in order))

    @property
    def may_be_reordered(self) -> bool:
        return True

    # Marking it

    def read_choice(self, data: QueryDict) -> Choice:
        """The choice that the fields of `ask` sent."""
        if data.get("choice") not in [str(index) for index in range(self.shape.choice_count)]:
            raise ValidationError(_("Choose one of the options."))
        return int(str(data["choice"]))

    def key_fits(self, key: object) -> bool:
        return type(key) is int and 0 <= key < self.shape.choice_count

    def marks(self, key: Key, choice: Choice) -> list[bool]:
        """For each part that is marked by itself, whether it is right."""
        return [key == choice]

    def agree(self, choice: Choice, other: Choice) -> bool:
        return choice == other

    def chosen_idioms(self, choice: Choice | Key) -> list[str]:
        """The idioms that a choice or a key names."""
        if isinstance(choice, int):
            return self.option_idioms(choice)
        return [blank if isinstance(blank, str) else blank[0] for blank in choice]

    @abstractmethod
    def option_idioms(self, index: int) -> list[str]: ...

    def tested_idioms(self, key: Key) -> list[str]:
        return self.chosen_idioms(key)

    def outcomes(self, key: Key, choice: Choice) -> dict[str, bool]:
        """Whether each tested idiom was handled rightly. The notebook and the teacher's lists count these."""
        if choice == NO_CHOICE:
            return dict.fromkeys(self.tested_idioms(key), False)
        uses = list(self.uses(key, choice))
        return {idiom: (idiom, False) not in uses for idiom, _is_right in uses}

    def uses(self, key: Key, choice: Choice) -> Iterable[tuple[str, bool]]:
        """Each place where an idiom is tested, and whether the choice is right there."""
        return ((idiom, key == choice) for idiom in self.tested_idioms(key))

    def traps(self, key: Key, choice: Choice, reasons: Sequence[Reason]) -> list[str]:
        """The kinds of trap that a choice fell into, in words."""
        return []

    # Explaining it

    def words_to_look_up(self, key: Key, choice: Choice, details: Mapping[str, Any]) -> list[str]:
        return self.shape.idioms

    @abstractmethod
    def explain(self, feedback: Feedback, facts: Facts) -> None:
        """Fill in the rows that the macro `explain` shows."""
