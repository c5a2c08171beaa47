"""Our own format: one problem a line, as `quiz.problems.forms` defines it, with its key."""

import json
import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from quiz.problems.forms import parse_shape
from recommender.problems import ProblemError

from .drafts import Draft, Reading, Skipped, excerpt
from .keys import set_key
from .limits import check_problem_count
from .normalise import clean_text

_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff\x00\x1a]*")
_DEEPEST = 4


def read_json_lines(text: str) -> Reading:
    reading = Reading()
    for count, (number, source, data) in enumerate(_objects(text), 1):
        check_problem_count(count)
        where = _("Line %(number)d") % {"number": number}
        if data is None:
            reading.add(Skipped(where, _("It is not valid JSON."), excerpt(clean_text(source))))
            continue
        data = _cleaned(data)
        try:
            draft = Draft(where, parse_shape(data).to_json())
        except ProblemError as error:
            why = _("This is not a whole problem: %(why)s.") % {"why": error}
            reading.add(Skipped(where, why, excerpt(clean_text(source))))
            continue
        draft.explanation = str(data.get("explanation") or "").strip()
        set_key(draft, data.get("answer"))
        reading.add(draft)
    return reading


def _objects(text: str) -> Iterator[tuple[int, str, Any]]:
    """Each value with its line. Values may also be indented over several lines, or stand in one array."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    decoder = json.JSONDecoder(strict=False)
    number, counted, end = 1, 0, 0
    while (start := _BETWEEN_OBJECTS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        number, counted = number + text.count("\n", counted, start), start
        try:
            data, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            data, end = None, text.find("\n", start) + 1 or len(text)
        yield number, text[start : min(end, start + 200)], data


def _cleaned(data: Any, depth: int = 0) -> Any:
    if isinstance(data, str):
        return clean_text(data).strip()
    if depth >= _DEEPEST:
        return data if isinstance(data, int) else None
    if isinstance(data, list):
        return [_cleaned(item, depth + 1) for item in data]
    if isinstance(data, dict):
        return {name: _cleaned(item, depth + 1) for name, item in data.items()}
    return data
