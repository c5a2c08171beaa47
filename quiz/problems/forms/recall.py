"""Write-in exercises that test memory and not context: 补全成语 and 根据意思写成语."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from django.utils.translation import gettext as _

from quiz.problems.keys import Key
from recommender.problems import BLANK, Cloze, ProblemError, parse_problem

from .write_in import WriteInForm

COMPLETE, MEANING = "complete", "meaning"


@dataclass(frozen=True)
class Recall(Cloze):
    # With COMPLETE a blank takes the characters that an idiom lacks; with MEANING, the idiom described.
    task: str = COMPLETE

    def to_json(self) -> dict[str, Any]:
        return {"text": self.text, "task": self.task}


class RecallForm(WriteInForm):
    # The models choose an idiom for its context, and here there is none.
    system_can_answer = False

    @staticmethod
    def claims(data: Mapping[str, Any]) -> bool:
        return "task" in data and WriteInForm.claims(data)

    @staticmethod
    def parse(data: Mapping[str, Any]) -> Recall:
        if data["task"] not in (COMPLETE, MEANING):
            raise ProblemError(f'"task" must be "{COMPLETE}" or "{MEANING}"')
        return Recall(cast(Cloze, parse_problem(data)).text, task=data["task"])

    @staticmethod
    def unchecked(content: Mapping[str, Any]) -> Recall:
        return Recall(content["text"], task=content["task"])

    @property
    def completes(self) -> bool:
        return cast(Recall, self.shape).task == COMPLETE

    @property
    def blanks_are_characters(self) -> bool:
        return self.completes

    @property
    def prompt(self) -> str:
        return (
            _("Write in the missing characters.")
            if self.completes
            else _("Write the idiom for each meaning.")
        )

    @property
    def stem(self) -> str:
        return "把下列成语补充完整。" if self.completes else "根据意思写成语。"

    def tested_idioms(self, key: Key) -> list[str]:
        fills = self.chosen_idioms(key)
        if not self.completes:
            return fills
        remaining, idioms = iter(fills), []
        for gapped in re.findall(rf"(?:[^\W_]|{BLANK})+", self.shape.text):
            idioms += [re.sub(BLANK, lambda _gap: next(remaining), gapped)] * gapped.count(BLANK)
        return idioms
