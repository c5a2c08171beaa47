"""Reads JSON. Our own format is one problem a line, as `quiz.problems.forms` defines it, with its key."""

import json
import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from quiz.problems.forms import parse_shape
from recommender.problems import ProblemError

from .drafts import Draft, Idioms, Reading, Skipped, excerpt
from .json_fields import Record, first_index, read_record
from .keys import set_key
from .limits import check_problem_count
from .normalise import clean_text
from .options import labels

_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]\ufeff\x00\x1a]*")
_DEEPEST = 4
_OUR_NAMES = {"key": "answer", "explanation": "explanation"}


def is_json(text: str) -> bool:
    return bool(re.search(r'(?m)^[ \t]*\[?[ \t]*\{\s{0,40}"', text[:5000].replace("\r", "\n")))


def read_json_lines(text: str, idioms: Idioms = frozenset()) -> Reading:
    found: list[tuple[str, str, Any]] = []
    for number, source, data in _objects(text):
        listed = _listed_in(data)
        check_problem_count(len(found) + (len(listed) or 1))
        place = _("Line %(number)d") % {"number": number}
        counted = enumerate(listed, len(found) + 1)
        found += [(_("Question %(number)s") % {"number": n}, "", each) for n, each in counted]
        found += [] if listed else [(place, source, data)]
    found = [(where, source, _cleaned(data)) for where, source, data in found]
    first = first_index(Record.of(data) for _where, _source, data in found if isinstance(data, dict))
    # Other sites also write "question" and "options", but in an array.
    is_lines = text.lstrip().startswith("{") and all(source for _where, source, _data in found)
    reading = Reading()
    for where, source, data in found:
        if data is None:
            reading.add(Skipped(where, _("It is not valid JSON."), excerpt(clean_text(source))))
        elif isinstance(data, dict) and not _is_ours(data, is_lines, first) and Record.of(data).text("body"):
            reading.add(read_record(where, Record.of(data), first, idioms))
        else:
            reading.add(_our_problem(where, source or json.dumps(data, ensure_ascii=False), data))
    return reading


def _is_ours(data: dict[str, Any], is_lines: bool, first: int | None) -> bool:
    if "sentences" in data or "task" in data or "doubts" in data:
        return True
    record, options = Record.of(data), data.get("options", [])
    if not isinstance(options, list) or (record.listed_options != options and not _are_texts(options)):
        return False
    is_lettered = bool(options) and bool(labels(str(options[0])[:3]))
    has_other_names = any(
        record.get(role) is not None and ours not in data for role, ours in _OUR_NAMES.items()
    )
    if has_other_names or (first == 1 and "text" not in data) or (is_lettered and "text" in data):
        return False
    return "text" in data or (
        is_lines and "question" in data and not isinstance(data.get("answer"), str | list)
    )


def _are_texts(options: list[Any]) -> bool:
    return bool(options) and all(isinstance(option, str) for option in options)


def _our_problem(where: str, source: str, data: Any) -> Draft | Skipped:
    try:
        draft = Draft(where, parse_shape(data).to_json())
    except ProblemError as error:
        why = _("This is not a whole problem: %(why)s.") % {"why": error}
        return Skipped(where, why, excerpt(clean_text(source[:200])))
    if "task" in draft.content or "question" in draft.content:
        # Reading turned each ideographic space between words into two spaces.
        draft.content = json.loads(json.dumps(draft.content).replace("  ", "　"))
    draft.explanation = str(data.get("explanation") or "").strip()
    set_key(draft, data.get("answer"))
    if draft.answer is not None:
        draft.key_source = _("Its answer field")
    return draft


def _listed_in(data: Any, depth: int = 0) -> list[Any]:
    """The questions in a wrapper such as {"data": {"questions": […]}}, from all of its sections."""
    if not isinstance(data, dict) or depth > 3 or {"options", "choices", "sentences", "answers"} & set(data):
        return []
    listed = []
    for inner in data.values():
        entries = inner if isinstance(inner, list) else [inner]
        has_questions = isinstance(inner, list) and any(
            isinstance(entry, dict) and ("sentences" in entry or _is_question(Record.of(entry)))
            for entry in entries
        )
        for entry in entries:
            listed += _listed_in(entry, depth + 1) or ([entry] if has_questions else [])
            check_problem_count(len(listed))
    if listed and isinstance(passage := Record.of(data).get("passage"), str):
        return [{"passage": passage} | entry if isinstance(entry, dict) else entry for entry in listed]
    return listed


def _is_question(record: Record) -> bool:
    return bool(record.get("body")) and (
        bool(record.listed_options) or isinstance(record.fields.get("answer"), str | list)
    )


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
