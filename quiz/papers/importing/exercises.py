"""Word banks, and exercises that make several problems."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from recommender.problems import BLANK, MAX_BLANKS, MAX_OPTIONS

from .drafts import Doubt, Draft, Idioms, Skipped
from .lexicon import set_phrases
from .marked import Marked
from .normalise import HAN
from .questions import Question

_BANK_LABEL = re.compile(r"^\s*(?:[【\[]?(?:备选|可选|供选|参考)?(?:成语|词语|词库|词|选项|备选)[】\]：:]+)")
_BETWEEN_WORDS = re.compile(r"(?:[\s、，,；;。.．/|【】\[\]（）()①-⑳]|[A-Z\d])+")
_ITEM_NUMBER = re.compile(r"^(?:[①-⑳⑴-⒇]|[（(]\d{1,2}[）)])[.．、]?\s*")


def take_word_bank(text: Marked, idioms: Idioms) -> tuple[list[str], Marked]:
    """The words on the lines that only list idioms, and the other lines."""
    bank: list[str] = []
    rest = []
    for line in text.lines():
        words = [word for word in _BETWEEN_WORDS.split(_BANK_LABEL.sub("", line.text[:400])) if word]
        is_list = all(re.fullmatch(f"[{HAN}]{{2,8}}", word) for word in words) and len(line) < 400
        is_list = is_list and not re.search(r"[（(]\s*[）)]|，.*。", line.text)
        if is_list and sum(word in idioms or word in set_phrases() for word in words) * 2 > len(words):
            bank += words
        else:
            rest.append(line)
    return (list(dict.fromkeys(bank)), Marked.join(rest, "\n")) if len(bank) > 1 else ([], text)


def divided(outcome: Draft | Skipped, question: Question) -> list[Draft | Skipped]:
    """Each sentence under a word bank is a problem, and so is each part of a list too long to be one."""
    if isinstance(outcome, Skipped) or "text" not in outcome.content or "options" in outcome.content:
        return [outcome]
    text, completes = outcome.content["text"], outcome.content.get("task") == "complete"
    bank = [] if completes else question.bank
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
