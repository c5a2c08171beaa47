"""Divides an exercise into its problems."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from recommender.problems import BLANK, MAX_BLANKS, MAX_OPTIONS

from .drafts import Doubt, Draft, Skipped
from .questions import Question

_ITEM_NUMBER = re.compile(r"^(?:[①-⑳⑴-⒇]|[（(]\d{1,2}[）)])[.．、]?\s*")


def divided(outcome: Draft | Skipped, question: Question) -> list[Draft | Skipped]:
    """Each sentence under a word bank is a problem, and so is each part of a list too long to be one."""
    if isinstance(outcome, Skipped) or "text" not in outcome.content or "options" in outcome.content:
        return [outcome]
    text, completes = outcome.content["text"], outcome.content.get("task") == "complete"
    bank = [] if completes else list(question.bank)
    lines = text.split("　" if completes else "\n")
    pieces = [text]
    if completes and text.count(BLANK) > MAX_BLANKS:
        pieces = ["　".join(lines[start : start + 4]) for start in range(0, len(lines), 4)]
    elif (bank or text.count(BLANK) > MAX_BLANKS) and all(BLANK in line for line in lines):
        pieces = [_ITEM_NUMBER.sub("", line) for line in lines]
    drafts: list[Draft | Skipped] = []
    start = 0
    for number, piece in enumerate(pieces, 1):
        end = start + piece.count(BLANK)
        draft = replace(
            outcome,
            where=f"{outcome.where} ({number})" if len(pieces) > 1 else outcome.where,
            content=outcome.content | {"text": piece},
            answer=outcome.answer[start:end] if isinstance(outcome.answer, list) else None,
            reading_doubts=list(outcome.reading_doubts),
        )
        drafts.append(_offering(bank, draft) if bank else draft)
        start = end
    return drafts


def _offering(bank: list[str], draft: Draft) -> Draft:
    text, key = draft.content["text"], draft.answer if isinstance(draft.answer, list) else []
    if text.count(BLANK) != 1 or len(bank) > MAX_OPTIONS or (key and len(key[0]) > 1):
        message = _("The word bank cannot be this problem's options, so the idioms are to be written in.")
        draft.reading_doubts.append(Doubt("bank_dropped", message))
        return draft
    draft.content = {"question" if "task" in draft.content else "text": text, "options": bank}
    draft.answer = bank.index(key[0][0]) if key and key[0][0] in bank else None
    return draft
