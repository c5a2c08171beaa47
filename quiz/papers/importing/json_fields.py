"""Reads a question from another site's JSON, by the names that such files usually give their fields."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from quiz.problems.labels import LETTERS

from .drafts import Doubt, Draft, Idioms, Skipped
from .html_text import marked_text
from .interpret import interpret
from .marked import Marked
from .options import labels, take_options
from .questions import Question

# In each, an earlier name counts before a later one.
_NAMES = {
    "body": "stem question questiontext questioncontent 题干 题目 问题 text prompt "
    "sentence content body title q",
    "passage": "passage material context article 材料 文段",
    "options": "options choices optionlist choicelist candidates option 选项 answers",
    "key": "answer correctanswer rightanswer correctoption correct answerkey key answerindex correctindex "
    "ans 答案 正确答案 参考答案 answers label",
    "explanation": "explanation analysis explain solution feedback rationale 解析 答案解析 详解",
    "option text": "text content option value title 内容",
    "option is right": "correct iscorrect right isright isanswer",
}


@dataclass(frozen=True)
class Entry:
    fields: dict[str, Any]

    @classmethod
    def of(cls, data: dict[str, Any]) -> "Entry":
        return cls({re.sub(r"[\s_-]", "", name.lower()): value for name, value in data.items()})

    def get(self, role: str) -> Any:
        values = (self.fields.get(name) for name in _NAMES[role].split())
        return next((value for value in values if value not in (None, "", [], {})), None)

    def text(self, role: str) -> Marked:
        return _marked(self.get(role))

    @property
    def listed_options(self) -> list[Any]:
        options = self.get("options")
        lettered = Entry.of(options).fields if isinstance(options, dict) else self.fields
        for pattern in ("{0}", "option{0}", "choice{0}", "选项{0}", "option{1}", "choice{1}"):
            found = [lettered.get(pattern.format(letter, n)) for n, letter in enumerate(LETTERS.lower(), 1)]
            if found[0] and found[1]:
                # An empty option keeps its place, or the key would point at the wrong one.
                return found[: max(n for n, option in enumerate(found, 1) if option)]
        if isinstance(options, str):
            return [option.text for option in take_options(_marked(options))[1]] or re.split("[|\n]", options)
        # "answers" lists the accepted idioms, unless something else says which is right.
        is_key = options is self.get("key") and isinstance(options, list) and not isinstance(options[0], dict)
        return options if isinstance(options, list) and not is_key else []

    @property
    def key_number(self) -> int | None:
        key = self.get("key")
        key = key[0] if isinstance(key, list) and len(key) == 1 else key
        is_number = type(key) in (int, str) and re.fullmatch("[0-9]{1,2}", str(key))
        return int(key) if is_number and self.listed_options else None


def first_index(entries: Iterable[Entry]) -> int | None:
    """Whether a file's keys count the options from 0 or from 1, if they show it."""
    keys = [(entry.key_number, len(entry.listed_options)) for entry in entries]
    from_zero, from_one = any(key == 0 for key, _count in keys), any(key == count for key, count in keys)
    return None if from_zero == from_one else int(from_one)


def read_entry(where: str, entry: Entry, first: int | None, idioms: Idioms) -> Draft | Skipped:
    body, listed = entry.text("body"), entry.listed_options
    options = _unlabelled([_marked(option) for option in listed])
    if not options:
        body, options = take_options(body)
    passage = entry.text("passage")
    lettered = map("{}．{}".format, LETTERS, (option.text for option in options))
    question = Question(
        where,
        body,
        options,
        passage=passage,
        keys=_keys(entry, first or 0),
        explanation=entry.text("explanation").text,
        source="\n".join([passage.text, body.text, *lettered]),
    )
    outcome = interpret(question, idioms)
    if isinstance(outcome, Draft) and outcome.answer is not None and question.keys:
        outcome.key_source = _("Its answer field")
        if entry.key_number is not None and first is None:
            message = _("The key is the number %(number)d, read as counting the options from 0. Confirm it.")
            outcome.reading_doubts.append(Doubt("key_inferred", message % {"number": entry.key_number}))
    return outcome


def _keys(entry: Entry, first: int) -> list[str]:
    listed, key, number = entry.listed_options, entry.get("key"), entry.key_number
    flagged = "".join(
        letter
        for letter, option in zip(LETTERS, listed, strict=False)
        if isinstance(option, dict) and Entry.of(option).get("option is right") in (True, "true")
    )
    if number is not None:
        key = LETTERS[number - first] if 0 <= number - first < len(LETTERS) else number
    elif key is listed:
        key = None
    elif isinstance(key, list):
        key = "；".join("/".join(map(str, part)) if isinstance(part, list) else str(part) for part in key)
    return [stated for stated in (_marked(key).text, flagged) if stated]


def _marked(value: Any) -> Marked:
    if isinstance(value, dict):
        value = Entry.of(value).get("option text")
    if isinstance(value, list):
        value = "  ".join(part for part in value if isinstance(part, str))
    return marked_text(str(value)) if type(value) in (str, int) else Marked()


def _unlabelled(options: list[Marked]) -> list[Marked]:
    """Letters are labels only if every option opens with its own."""
    found = [labels(option.text[:8])[:1] for option in options]
    if all(label and (label[0].start, label[0].index) == (0, index) for index, label in enumerate(found)):
        return [option[label[0].end :].strip() for option, label in zip(options, found, strict=True)]
    return options
