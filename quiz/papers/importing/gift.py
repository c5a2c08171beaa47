"""Reads Moodle's GIFT format: `::title:: 学书法要{=持之以恒 ~急于求成}。`"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from django.utils.translation import gettext as _

from quiz.problems.labels import LETTERS
from recommender.problems import BLANK

from .blanks import has_gap
from .drafts import Draft, Idioms, NotAProblem, Reading, Skipped, bounded, excerpt
from .html_text import marked_text
from .interpret import interpret
from .limits import MAX_QUESTION_LENGTH, check_problem_count
from .marked import Marked
from .normalise import clean_text
from .plain import TRUE_OR_FALSE
from .questions import Question

_ANSWERS = re.compile(r"\{([^{}]*)\}")
_GIFT_ANSWERS = re.compile(
    r"(?<!\\)\{\s*(?:[=~][^{}]{1,5000}|(?:TRUE|FALSE)(?:#[^{}]{0,5000})?)\}|(?<=[。？\s])\{[TF]\}"
)
_VERDICT = re.compile(r"(?i)\s*(T|F|TRUE|FALSE)\s*(?:#|$)")
_NO_CONTENT = re.compile(r"\s*(?://|\$CATEGORY:)")
_TITLE = re.compile(r"\s*::(.*?)::", re.DOTALL)
_MARKUP = re.compile(r"\s*\[(?:html|moodle|plain|markdown)\]")
_CHOICE = re.compile(r"([=~])\s*(?:%(-?\d{1,3})(?:\.\d+)?%)?([^=~#]*)(?:#([^=~]*))?")
# Escaped characters are parked among the private ones while the syntax is read.
_SPECIAL = "~=#{}:\\n"
_PARKED = {character: chr(0x10FF00 + index) for index, character in enumerate(_SPECIAL)}
_UNPARKED = str.maketrans({parked: "\n" if c == "n" else c for c, parked in _PARKED.items()})


class _Choice(NamedTuple):
    text: Marked
    # Written with =, and not with ~.
    is_answer: bool
    # In percent of the question's marks.
    credit: int
    feedback: str


def is_gift(text: str) -> bool:
    return bool(_GIFT_ANSWERS.search(text[:20_000]))


def read_gift(text: str, idioms: Idioms) -> Reading:
    reading = Reading()
    for count, (number, source) in enumerate(_records(text), 1):
        check_problem_count(count)
        where = _("Line %(number)d") % {"number": number}
        shown = bounded(clean_text(source[:MAX_QUESTION_LENGTH]))
        try:
            outcome: Draft | Skipped = interpret(_question(where, source), idioms)
        except NotAProblem as reason:
            outcome = Skipped(where, str(reason), excerpt(shown), shown)
        if isinstance(outcome, Draft) and outcome.answer is not None:
            outcome = replace(outcome, key_source=_("The answer marked with ="))
        reading.add(outcome)
    return reading


def _records(text: str) -> Iterator[tuple[int, str]]:
    """Each question with its first line. An empty line or a new title ends one."""
    first, lines = 0, list[str]()
    for number, line in enumerate([*text.splitlines(), ""], 1):
        if lines and (not line.strip() or line.lstrip().startswith("::")):
            yield first, "\n".join(lines)
            lines = []
        if line.strip() and not _NO_CONTENT.match(line):
            first = first if lines else number
            lines.append(line)


def _question(where: str, source: str) -> Question:
    if len(source) > MAX_QUESTION_LENGTH:
        raise NotAProblem(_("It is too long to be one question."))
    text = re.sub(r"\\([~=#{}:\\n])", lambda match: _PARKED[match[1]], source)
    text = text[title.end() :] if (title := _TITLE.match(text)) else text
    before, *rest = _ANSWERS.split(text)
    if not rest:
        raise NotAProblem(_("It is not a question."))
    answers, _mark, feedback = rest[0].partition("####")
    choices = list(_choices(_as_choices(answers)))
    is_other_kind = (
        len(rest) > 2 or ("->" in answers and "~" not in answers) or answers.lstrip().startswith("#")
    )
    if is_other_kind or not 0 < len(choices) <= len(LETTERS):
        raise NotAProblem(_("Only choice, true-or-false and short-answer questions are read from GIFT."))
    is_written = all(choice.is_answer for choice in choices)
    right = [choice for choice in choices if choice.credit >= 100]
    if not is_written and len(right) != 1 and sum(choice.credit > 0 for choice in choices) > 1:
        raise NotAProblem(_("It takes several answers, a form that the site cannot set."))
    # The braces stand for the blank where the sentence goes on after them.
    has_blank = bool(_text(rest[1])) or (is_written and not has_gap(before))
    body = _text(before + (BLANK if has_blank else "") + rest[1])
    options = [] if is_written else [choice.text for choice in choices]
    keys = [choice.text.text if is_written else LETTERS[choices.index(choice)] for choice in right]
    return Question(
        where,
        body,
        options,
        keys=["/".join(keys)] if keys else [],
        explanation=_text(feedback).text or "".join(choice.feedback for choice in right[:1]),
        source="\n".join([body.text, *map("{}．{}".format, LETTERS, (option.text for option in options))]),
    )


def _as_choices(answers: str) -> str:
    """{T} and {F} as the two options that they stand for."""
    verdict = _VERDICT.match(answers)
    if not verdict:
        return answers
    return ("={} ~{}" if verdict[1][0] in "Tt" else "~{} ={}").format(*TRUE_OR_FALSE)


def _choices(answers: str) -> Iterator[_Choice]:
    for sign, weight, text, feedback in _CHOICE.findall(answers):
        credit = int(weight) if weight else 100 * (sign == "=")
        yield _Choice(_text(text), sign == "=", credit, _text(feedback).text)


def _text(text: str) -> Marked:
    return marked_text(_MARKUP.sub("", text, 1).translate(_UNPARKED))
