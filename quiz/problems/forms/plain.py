"""A question in the teacher's own words, on meaning, spelling, reading, origin or anything else."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from quiz.problems.rows import Facts, Feedback, Row
from recommender.problems import MAX_OPTIONS, MAX_TEXT_LENGTH, checked_list, checked_string

from .base import EXCERPT_LENGTH, Form, Piece

MAX_OPTION_LENGTH = 500
_ONE_WORD = re.compile("[\u3400-\u9fff]{3,8}")
# Such an option means something else in another place.
_NAMES_OTHER_OPTIONS = re.compile("以上|上述|[A-J] ?[、和与及或项]")


@dataclass(frozen=True)
class Plain:
    question: str
    options: tuple[str, ...]
    passage: str = ""

    @property
    def choice_count(self) -> int:
        return len(self.options)

    @property
    def idioms(self) -> list[str]:
        return [option for option in self.options if _ONE_WORD.fullmatch(option)]

    def to_json(self) -> dict[str, Any]:
        passage = {"passage": self.passage} if self.passage else {}
        return {"question": self.question, **passage, "options": list(self.options)}


class PlainForm(Form[Plain]):
    template = "plain"
    system_can_answer = False

    @staticmethod
    def claims(data: Mapping[str, Any]) -> bool:
        return "question" in data and "text" not in data

    @staticmethod
    def parse(data: Mapping[str, Any]) -> Plain:
        options = checked_list(data.get("options"), '"options"', MAX_OPTIONS)
        return Plain(
            checked_string(data["question"], '"question"', MAX_TEXT_LENGTH),
            tuple(checked_string(text, f"option {i}", MAX_OPTION_LENGTH) for i, text in enumerate(options)),
            checked_string(data["passage"], '"passage"', MAX_TEXT_LENGTH) if data.get("passage") else "",
        )

    @staticmethod
    def unchecked(content: Mapping[str, Any]) -> Plain:
        return Plain(content["question"], tuple(content.get("options", [])), content.get("passage", ""))

    @property
    def kind(self) -> str:
        return "plain"

    @property
    def prompt(self) -> str:
        return _("Choose the answer.")

    @property
    def stem(self) -> str:
        return "阅读下面的文字，回答问题。" if self.shape.passage else self.shape.question

    @property
    def texts(self) -> list[str]:
        # Many questions have the same wording, and differ only in their options.
        return [*filter(None, [self.shape.passage]), "　".join([self.shape.question, *self.shape.options])]

    @property
    def excerpt(self) -> str:
        return Truncator(self.texts[-1]).chars(EXCERPT_LENGTH)

    @property
    def body(self) -> list[Piece]:
        return [Piece("", text) for text in (self.shape.passage, self.shape.question) if text]

    @property
    def printed_body(self) -> list[Piece]:
        return self.body if self.shape.passage else []

    def option_text(self, index: int) -> str:
        return self.shape.options[index]

    @property
    def may_be_reordered(self) -> bool:
        return not any(map(_NAMES_OTHER_OPTIONS.search, self.shape.options))

    def option_idioms(self, index: int) -> list[str]:
        return [idiom for idiom in self.shape.idioms if idiom == self.shape.options[index]]

    def explain(self, feedback: Feedback, facts: Facts) -> None:
        feedback.options = [Row(piece.label, piece.text, [facts.word(piece.text)]) for piece in self.options]
