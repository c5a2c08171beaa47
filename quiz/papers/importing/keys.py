"""Reads a question's key. Where the source is unclear there is no key: it is never guessed."""

import re
from typing import Any

from django.utils.translation import gettext as _

from quiz.problems.forms import draft_form
from quiz.problems.labels import CIRCLED, LETTERS
from recommender.problems import BLANK

from .drafts import Answer, Doubt, Draft, excerpt
from .normalise import HAN

_LETTER = re.compile(
    r"[\s（(\[【]*(?:选项?|(?i:option))?\s*([A-Ja-j])(?![A-Za-z])(?![\s、,，/和或]+[A-J](?![\w.．、：:]))"
)
_CONCLUSION = re.compile(
    r"(?:故|所以|因此|综上|本题|应该?|答案)[，,]?(?:本题|此题)?(?:正确)?(?:答案)?应?(?:选择?|为|是)\s*[：:]?\s*([A-J])(?![A-Za-z、])"
    r"|^选([A-J])(?![A-Za-z、])"
)
_BLANK_NAME = re.compile(
    r"[①-⑩⑴-⑽]|[（(]\d[）)]|第[一二三四五六\d][空处]|(?<![\w])(?:[A-J甲乙丙丁]\s*[：:.．、处]|\d[.．、])"
)
_MARKING_NOTE = re.compile(
    r"[（(][^（）()]*(?:\d\s*分|即可|给分|得分)[^（）()]*[）)]|(?:评分|每[空处])[^①-⑩]*|(?:参考)?示例[一二三\d]?"
)
_WORDS = re.compile(f"[{HAN}]+(?:，[{HAN}]+)?")


def set_key(draft: Draft, *stated: object, from_explanation: bool = False) -> None:
    """Give the draft the key that its source states, as text or in our JSON form.

    With `from_explanation`, a key that only the explanation names is offered with a doubt.
    """
    written = [key for key in stated if key is not None and key != ""]
    read = [_read(key, draft.content) for key in written]
    answers = [answer for answer in read if answer is not None]
    concluded = [
        _read("".join(found), draft.content) for found in _CONCLUSION.findall(draft.explanation)[-1:]
    ]
    if any(answer != answers[0] for answer in answers):
        message = _("The file gives different keys: %(keys)s.")
        keys = ", ".join(excerpt(str(key)) for key in written)
        draft.reading_doubts.append(Doubt("key_conflict", message % {"keys": keys}))
    elif answers:
        draft.answer = answers[0]
        if concluded and isinstance(concluded[0], int) and concluded[0] != draft.answer:
            message = _("The explanation ends by choosing %(letter)s, which is not the key.")
            draft.reading_doubts.append(Doubt("key_conflict", message % {"letter": LETTERS[concluded[0]]}))
    elif from_explanation and concluded and isinstance(concluded[0], int):
        draft.answer, draft.key_source = concluded[0], _("The explanation")
        message = _("The key %(letter)s was taken from the explanation. Confirm it.")
        draft.reading_doubts.append(Doubt("key_inferred", message % {"letter": LETTERS[concluded[0]]}))
    elif written:
        message = _("The key “%(key)s” does not name one answer to this question.")
        draft.reading_doubts.append(Doubt("key_unreadable", message % {"key": excerpt(str(written[0]))}))


def split_key(text: str) -> tuple[str, str]:
    """Divide `B（A项望文生义……）` into the key and the explanation that follows it."""
    match = _LETTER.match(text)
    if not match or re.match(r"\s*(?:项|选项|[：:])", text[match.end() :]):
        return text, ""
    if re.fullmatch(rf"(?:\s*[A-J][.．、]\s*[{HAN}/；;]{{4,20}}){{2,}}", text):  # blanks named by letters
        return text, ""
    rest = text[match.end() :].lstrip(" \t\n）)]】.．。、，,；;")
    if re.fullmatch(r"[（(][^（）()]*[）)]", rest):
        rest = rest[1:-1]
    return (match[1], rest) if len(rest) > 12 else (text, "")


def written_idioms(text: str, blanks: int) -> list[list[str]]:
    """The accepted idioms for each blank, from `①甲/乙 ②丙` and its like."""
    text = _MARKING_NOTE.sub(" ", text)
    if _BLANK_NAME.search(text):
        pieces = _BLANK_NAME.split(text)[1:]
        if len(pieces) > blanks and len(pieces) % blanks == 0:  # several sample answers, one after another
            pieces = [" ".join(pieces[blank::blanks]) for blank in range(blanks)]
    elif blanks == 1:
        pieces = [text]
    else:
        text = re.sub(r"\s*([/／（(]|或者?)\s*", r"\1", text.strip())
        splits = [
            [p for p in re.split(s, text) if p.strip()] for s in ("[\n；;]", r"[\s；;]", r"[\s；;、，,]")
        ]
        pieces = next((pieces for pieces in splits if len(pieces) == blanks), [])
    return [_alternatives(piece) for piece in pieces]


def _alternatives(text: str) -> list[str]:
    words = _WORDS.findall(re.sub(r"(?<![\w])或者?|(?<=\w{4})或者?(?=\w{4})", "/", text))
    return list(dict.fromkeys(word for word in words if len(word) > 2 or len(words) == 1 or "/" in text))


def _read(key: object, content: dict[str, Any]) -> Answer:
    answer: Any = key
    if "options" not in content and "sentences" not in content:
        if isinstance(key, str):
            answer = written_idioms(key, max(1, content["text"].count(BLANK)))
        elif isinstance(key, list):
            answer = [[accepted] if isinstance(accepted, str) else accepted for accepted in key]
    elif isinstance(key, str):
        answer = _choice(key.strip(), content)
    return answer if draft_form(content).key_fits(answer) else None


def _choice(key: str, content: dict[str, Any]) -> int | None:
    if letter := _LETTER.match(key):
        return LETTERS.index(letter[1].upper())
    # The key may be the option itself. A bare digit could count from 0 or from 1.
    if "sentences" not in content:
        names = ["".join(option) for option in content["options"]]
    elif "options" in content:
        names = ["".join(CIRCLED[i : i + 1] for i in option) for option in content["options"]]
    else:
        names = list(CIRCLED) if key in CIRCLED else [sentence["idiom"] for sentence in content["sentences"]]
    names = [re.sub(r"[\s、，,/。；;]", "", name) for name in names]
    key = re.sub(r"[\s、，,/。；;]", "", key)
    return names.index(key) if names.count(key) == 1 else None
