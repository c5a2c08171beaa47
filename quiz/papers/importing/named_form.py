"""Reads a skipped or misread question again, as the form that the teacher names."""

from dataclasses import replace
from typing import Any

from quiz.problems.labels import LETTERS

from .drafts import Doubt, Draft, Idioms, Skipped
from .exercises import divided
from .interpret import interpret
from .keys import key_text
from .marked import Marked
from .normalise import clean, read_brackets
from .options import take_any_options
from .questions import Question
from .word_banks import take_word_bank

FORM_NAMES = ("cloze", "correct", "wrong", "plain", "complete", "meaning")


def form_name(content: dict[str, Any]) -> str:
    """Which of `FORM_NAMES` a problem has."""
    return content.get("ask") or content.get("task") or ("plain" if "question" in content else "cloze")


def read_as(part: Draft | Skipped, form: str, idioms: Idioms) -> Draft:
    """Always gives a draft. Where the source does not fit the form, the draft's faults say what it lacks."""
    if form not in FORM_NAMES:
        raise ValueError(f"form must be one of {', '.join(FORM_NAMES)}")
    source = part.source or (part.excerpt if isinstance(part, Skipped) else "\n".join(part.form.texts))
    body, options, are_numbered = take_any_options(read_brackets(clean(Marked.of(source))))
    key = part.key if isinstance(part, Skipped) else key_text(part.answer)
    question = Question(part.where, body, options, keys=[key] * bool(key), explanation=part.explanation)
    question.form, question.options_are_numbered = form, are_numbered
    if not options:
        question.bank, question.body = take_word_bank(body, idioms)
    if form == "plain" and question.bank:
        question.options, question.bank = [Marked.of(word) for word in question.bank], {}
    elif form in ("complete", "meaning") and options:
        if isinstance(part, Draft) and isinstance(part.answer, int):
            question.keys = [part.form.option_text(part.answer)]
        question.bank, question.options = (
            {option.text.strip(): label for label, option in zip(LETTERS, options, strict=False)},
            [],
        )
    outcome = interpret(question, idioms)
    if form == "cloze" and len(parts := divided(outcome, question)) == 1:
        outcome = parts[0]
    if isinstance(outcome, Skipped):  # it is too long for any form
        outcome = Draft(part.where, {"text": source})
    if isinstance(part, Draft):
        outcome.reading_doubts += [d for d in part.key_doubts if d not in outcome.reading_doubts]
    elif part.key_doubt:
        outcome.reading_doubts.append(Doubt("key_list", part.key_doubt))
    return replace(outcome, source=part.source, key_source=part.key_source or outcome.key_source)
