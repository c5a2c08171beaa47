"""Reads a question from another site's JSON, by the names that such files usually give their fields."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from quiz.problems.labels import LETTERS

from .drafts import Doubt, Draft, Idioms, Skipped
from .html_text import marked_text
from .interpret import interpret
from .lettering import take_letter
from .marked import Marked
from .options import labels, take_options
from .plain import TRUE_OR_FALSE
from .questions import Question

# In each, an earlier name counts before a later one.
_NAMES = {
    "body": "stem question questiontext questioncontent 题干 题目 问题 text prompt "
    "sentence content body title q",
    "passage": "passage material context article 材料 文段",
    "options": "options choices optionlist choicelist candidates answeroptions option 选项 answers",
    "key": "answer correctanswer rightanswer correctoption correct answerkey key answerindex correctindex "
    "ans 答案 正确答案 参考答案 answers label",
    "explanation": "explanation analysis explain explains solution feedback rationale 解析 答案解析 详解",
    "option text": "text content answertext optiontext optioncontent option "
    "answer value title label name 内容",
    "option name": "key label letter id no code name value option 序号",
    "wrong options": "incorrectanswers wronganswers distractors 干扰项",
    "option is right": "correct iscorrect right isright isanswer",
}
_OPTION_NAME = re.compile(r"[A-J]|[0-9]{1,12}")


@dataclass(frozen=True)
class Record:
    """A JSON object, with its names in lower case and without separators."""

    fields: dict[str, Any]

    @classmethod
    def of(cls, data: dict[str, Any]) -> "Record":
        return cls({re.sub(r"[\s_-]", "", name.lower()): _unpacked(value) for name, value in data.items()})

    def get(self, role: str) -> Any:
        values = (self.fields.get(name) for name in _NAMES[role].split())
        return next((value for value in values if value not in (None, "", [], {})), None)

    def text(self, role: str) -> Marked:
        return _marked(self.get(role))

    @property
    def named_options(self) -> dict[str, Any]:
        """The options, where each has a letter or number of its own. A key means that, not their order."""
        options = self.get("options")
        pairs = list(options.items()) if isinstance(options, dict) else _with_names(options)
        named = {str(name).strip(".．、 ").upper(): option for name, option in pairs}
        if len(named) < max(2, len(pairs)) or not all(map(_OPTION_NAME.fullmatch, named)):
            return {}
        return named if any(map(str.isdigit, named)) else dict(sorted(named.items()))

    @property
    def listed_options(self) -> list[Any]:
        if named := self.named_options:
            return _without_last_empty(list(named.values()))
        options, wrong = self.get("options"), self.get("wrong options")
        if not options and isinstance(wrong, list) and isinstance(self.get("key"), str):
            # Sorted, so that the right one is not always first.
            return sorted([self.get("key"), *wrong], key=str)
        lettered = Record.of(options).fields if isinstance(options, dict) else self.fields
        for pattern in ("{0}", "option{0}", "choice{0}", "选项{0}", "option{1}", "choice{1}", "item{1}"):
            found = [lettered.get(pattern.format(letter, n)) for n, letter in enumerate(LETTERS.lower(), 1)]
            if found[0] and found[1]:
                return _without_last_empty(found)
        if isinstance(options, str):
            return [option.text for option in take_options(_marked(options))[1]] or re.split("[|\n]", options)
        # "answers" lists the accepted idioms, unless something else says which is right.
        is_key = options is self.get("key") and isinstance(options, list) and not isinstance(options[0], dict)
        return options if isinstance(options, list) and not is_key else []

    @property
    def single_key(self) -> Any:
        key = self.get("key")
        return key[0] if isinstance(key, list) and len(key) == 1 else key

    @property
    def named_key(self) -> str:
        """Our letter for the option that the key names."""
        is_index = self.get("key") in (self.fields.get("answerindex"), self.fields.get("correctindex"))
        letters = {} if is_index else dict(zip(self.named_options, LETTERS, strict=False))
        return letters.get(str(self.single_key).upper(), "")

    @property
    def key_number(self) -> int | None:
        key = None if self.named_key else self.single_key
        is_number = type(key) in (int, str) and re.fullmatch("[0-9]{1,2}", str(key))
        return int(str(key)) if is_number and self.listed_options else None


def first_index(records: Iterable[Record]) -> int | None:
    """Whether a file's keys count the options from 0 or from 1, if they show it."""
    keys = [(record.key_number, len(record.listed_options)) for record in records]
    from_zero, from_one = any(key == 0 for key, _count in keys), any(key == count for key, count in keys)
    return None if from_zero == from_one else int(from_one)


def read_record(where: str, record: Record, first: int | None, idioms: Idioms) -> Draft | Skipped:
    body, listed = record.text("body"), record.listed_options
    options = _unlabelled([_marked(option) for option in listed])
    if not options:
        body, options = take_options(body)
    passage = record.text("passage")
    lettered = map("{}．{}".format, LETTERS, (option.text for option in options))
    question = Question(
        where,
        body,
        options,
        passage=passage,
        keys=_keys(record, first or 0),
        explanation=record.text("explanation").text,
        source="\n".join([passage.text, body.text, *lettered]),
    )
    outcome = interpret(question, idioms)
    if isinstance(outcome, Draft) and outcome.answer is not None and question.keys:
        outcome.key_source = _("Its answer field")
        if record.key_number is not None and first is None:
            message = _("The key is the number %(number)d, read as counting the options from 0. Confirm it.")
            outcome.reading_doubts.append(Doubt("key_inferred", message % {"number": record.key_number}))
    return outcome


def _keys(record: Record, first: int) -> list[str]:
    listed, key, number = record.listed_options, record.get("key"), record.key_number
    flagged = "".join(
        letter
        for letter, option in zip(LETTERS, listed, strict=False)
        if isinstance(option, dict) and Record.of(option).get("option is right") in (True, "true", "1")
    )
    if record.named_key:
        key = record.named_key
    elif number is not None:
        key = LETTERS[number - first] if 0 <= number - first < len(LETTERS) else number
    elif isinstance(key, bool):
        key = TRUE_OR_FALSE[not key]
    elif key is listed:
        key = None
    elif isinstance(key, list):
        key = "；".join("/".join(map(str, part)) if isinstance(part, list) else str(part) for part in key)
    return [stated for stated in (_marked(key).text, flagged) if stated]


def _unpacked(value: Any) -> Any:
    """A database keeps a list of options as a string of JSON."""
    if not (isinstance(value, str) and re.match(r'\[?\s*[\[{]\s*"', value)):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return value


def _without_last_empty(options: list[Any]) -> list[Any]:
    """An empty option before others keeps its place, or the key would point at the wrong one."""
    return options[: max((n for n, option in enumerate(options, 1) if option), default=0)]


def _with_names(options: Any) -> list[tuple[Any, Any]]:
    """Each option's name and the rest of it, from {"key": "A", "value": …} or from "A．…"."""
    if not isinstance(options, list):
        return []
    if all(isinstance(option, str) for option in options):
        found = [take_letter(Marked.of(option)) for option in options]
        return [("" if index is None else LETTERS[index], rest.text) for index, rest in found]
    fields = [Record.of(option).fields if isinstance(option, dict) else {} for option in options]
    for name in _NAMES["option name"].split():
        if all(_OPTION_NAME.fullmatch(str(own.get(name)).strip(".．、 ").upper()) for own in fields):
            return [(own.pop(name), own) for own in fields]
    return []


def _marked(value: Any) -> Marked:
    if isinstance(value, dict):
        value = Record.of(value).get("option text")
    if isinstance(value, list):
        value = "  ".join(part for part in value if isinstance(part, str))
    return marked_text(str(value)) if type(value) in (str, int) else Marked()


def _unlabelled(options: list[Marked]) -> list[Marked]:
    """Letters are labels only if every option opens with its own."""
    found = [labels(option.text[:8])[:1] for option in options]
    if all(label and (label[0].start, label[0].index) == (0, index) for index, label in enumerate(found)):
        return [option[label[0].end :].strip() for option, label in zip(options, found, strict=True)]
    return options
