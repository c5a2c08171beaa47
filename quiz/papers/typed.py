"""One problem as the lines of text that a teacher edits: its kind, text, options and key."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from quiz.papers.exporting.layout import key_text
from quiz.papers.importing.blanks import even_out_blanks
from quiz.papers.importing.drafts import Draft, Idioms
from quiz.papers.importing.keys import set_key
from quiz.papers.importing.marked import Marked
from quiz.papers.importing.normalise import clean_text
from quiz.papers.importing.options import option_words, sentence_numbers, take_options
from quiz.papers.importing.tested import find_tested
from quiz.problems.labels import CIRCLED, LETTERS
from recommender.problems import BLANK, MAX_OPTIONS, MAX_SENTENCES

_LABEL = re.compile(r"^(?:[A-J][.．、]|[①-⑩])\s*")


def read_typed(typed: dict[str, str], idioms: Idioms, original: Draft | None = None) -> Draft:
    """The opposite of `as_typed`. Raises a ValidationError that names the faulty field, if there is one."""
    fields = {name: clean_text(value).strip() for name, value in typed.items()}
    before = as_typed(original) if original else {}
    is_unchanged = all(fields[name] == before.get(name) for name in ("kind", "text", "options"))
    content = original.content if original and is_unchanged else _content(fields, idioms)
    draft = Draft(original.where if original else "", content, explanation=fields["explanation"])
    if faults := draft.faults:
        raise ValidationError([fault.message for fault in faults])
    set_key(draft, fields["key"])
    if fields["key"] and draft.answer is None:
        raise ValidationError({"key": draft.reading_doubts[0].message})
    return draft


def _content(fields: dict[str, str], idioms: Idioms) -> dict[str, Any]:
    options = [option.text for option in take_options(Marked.of(fields["options"]))[1]]
    options = options or _lines(fields["options"])
    if len(options) == 1 or len(options) > MAX_OPTIONS:
        message = gettext("Write 2 to %(most)d options, each on a line of its own.")
        raise ValidationError({"options": message % {"most": MAX_OPTIONS}})
    if fields["kind"] == "cloze":
        return _cloze(fields["text"], options, idioms)
    return _coherence(_lines(fields["text"]), options, idioms) | {"ask": fields["kind"]}


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _cloze(text: str, options: list[str], idioms: Idioms) -> dict[str, Any]:
    if not options:
        return {"text": even_out_blanks(text, None)}
    words = option_words(options, idioms, even_out_blanks(text, None).count(BLANK))
    return {
        "text": even_out_blanks(text, len(words[0])),
        "options": [w[0] if len(w) == 1 else w for w in words],
    }


def _coherence(lines: list[str], options: list[str], idioms: Idioms) -> dict[str, Any]:
    if not 2 <= len(lines) <= MAX_SENTENCES:
        message = gettext("Write 2 to %(most)d sentences, each on a line of its own.")
        raise ValidationError({"text": message % {"most": MAX_SENTENCES}})
    sentences = []
    for number, line in enumerate(lines, 1):
        tested = find_tested(Marked.of(_LABEL.sub("", line)), idioms)
        if len(tested.candidates) != 1:
            message = gettext("Sentence %(number)d: put 【】 around the one idiom that is tested.")
            raise ValidationError({"text": message % {"number": number}})
        sentences.append({"text": tested.text, "idiom": tested.candidates[0]})
    combinations = [sentence_numbers(option) for option in options]
    if not all(c and max(c) < len(lines) and len(set(c)) == len(c) for c in combinations):
        message = gettext("Each option lists different sentence numbers from 1 to %(last)d.")
        raise ValidationError({"options": message % {"last": len(lines)}})
    return {"sentences": sentences} | ({"options": combinations} if combinations else {})


def as_typed(draft: Draft) -> dict[str, str]:
    content, options = draft.content, draft.content.get("options", [])
    if "sentences" in content:
        labels = list(CIRCLED) if options else [f"{letter}．" for letter in LETTERS]
        text = "\n".join(map("".join, zip(labels, map(_bracketed, content["sentences"]), strict=False)))
        lines = ["".join(CIRCLED[index] for index in option) for option in options]
    else:
        text = content["text"]
        lines = [option if isinstance(option, str) else "  ".join(option) for option in options]
    return {
        "kind": content.get("ask", "cloze"),
        "text": text,
        "options": "\n".join(f"{letter}．{line}" for letter, line in zip(LETTERS, lines, strict=False)),
        "key": key_text(draft.answer),
        "explanation": draft.explanation,
    }


def _bracketed(sentence: dict[str, str]) -> str:
    text, idiom = sentence["text"].replace("\n", ""), sentence["idiom"]
    return text.replace(idiom, f"【{idiom}】", 1) if idiom else text
