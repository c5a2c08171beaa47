"""Reads a question's key. Where the source is unclear there is no key, or a doubt."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from django.utils.translation import gettext as _

from quiz.problems.forms import draft_form
from quiz.problems.labels import CIRCLED, LETTERS
from recommender.problems import BLANK

from .drafts import Answer, Doubt, Draft, Idioms, excerpt
from .explained_keys import conclusion, correction, singled_out, states_key
from .lexicon import fills
from .normalise import HAN
from .tested import idioms_in
from .written_keys import from_whole_text, missing_characters, stray_word, without_remarks, written_idioms

_LETTER = re.compile(
    r"[\s（(\[【]*(?:(?:正确|参考)?答案应?[是为选]|应?选项?|(?i:option))?\s*([A-Ja-j])(?![A-Za-z])"
    r"(?![）)]?[\s、,，/和或；;]+[（(]?[A-Ja-j](?![\w.．：:]|、[^A-J]|(?<=\s.)(?:、[A-J])+[两三]?项))"
)
# What follows a key's letter may name another, or take it back.
_SECOND_THOUGHT = re.compile(r"(?<![A-Za-z])[A-J](?![A-Za-z项卷组])|应该?(?:改?选|改为)")
_VERDICT_FIRST = re.compile(
    r"[（(]?([√×✓✗]|(?:正确|错误|对|错)(?!\w|[（(]\w\w?[）)]))[）)]?[。，.\s]*(?=[（(“]*\w.*[，。：）)])"
)
_VERDICTS = {"正确": "√ ✓ ✔ 对 T", "错误": "× ✗ ✘ 错 X x F"}


def set_key(
    draft: Draft,
    *stated: object,
    from_explanation: bool = False,
    idioms: Idioms = frozenset(),
    bank: Collection[str] = (),
) -> None:
    """Give the draft the key that its source states, as text or in our JSON form.

    With `from_explanation`, a key that only the explanation names is taken, with a doubt unless it is stated.
    `idioms` tells two idioms from one saying with a comma. A key must come from the word `bank`, if any.
    """
    written = [key for key in stated if key is not None and key != ""]
    read = [_read(key, draft.content, idioms, bank) for key in written]
    answers = [answer for answer in read if answer is not None]
    concluded = conclusion(draft)
    if any(answer != answers[0] for answer in answers):
        draft.reading_doubts.append(_conflict(written))
    elif answers:
        draft.answer = answers[0]
        if len(answers) < len(read):
            draft.reading_doubts.append(_conflict(written))
        elif concluded is not None and concluded != draft.answer:
            message = _("The explanation ends by choosing %(letter)s, which is not the key.")
            draft.reading_doubts.append(Doubt("key_conflict", message % {"letter": LETTERS[concluded]}))
        elif from_explanation and (note := correction(f"{written[0]}\n{draft.explanation}")):
            draft.reading_doubts.append(Doubt("key_conflict", note))
        elif from_explanation and (word := _strange_word(draft, str(written[0]), idioms)):
            message = _("Check that “%(word)s” is an answer to this question.")
            draft.reading_doubts.append(Doubt("key_unusual", message % {"word": word}))
    elif written and not (concluded is not None and re.search("略|见解析", str(written[0]))):
        message = _("The key “%(key)s” does not name one answer to this question.")
        draft.reading_doubts.append(Doubt("key_unreadable", message % {"key": excerpt(str(written[0]))}))
    elif from_explanation and (chosen := singled_out(draft) if concluded is None else concluded) is not None:
        draft.answer, draft.key_source = chosen, _("The explanation")
        if not states_key(draft.explanation):
            message = _("The key %(letter)s was taken from the explanation. Confirm it.")
            draft.reading_doubts.append(Doubt("key_inferred", message % {"letter": LETTERS[chosen]}))


def key_text(answer: Answer) -> str:
    """A key as our files write it, and as `set_key` reads it."""
    if isinstance(answer, int):
        return LETTERS[answer]
    blanks = ["/".join(accepted) for accepted in answer or []]
    return blanks[0] if len(blanks) == 1 else "　".join(map("".join, zip(CIRCLED, blanks, strict=False)))


def split_key(text: str) -> tuple[str, str]:
    """Divide `B（A项望文生义……）` into the key and the explanation that follows it."""
    if verdict := _VERDICT_FIRST.match(text):
        return verdict[1], text[verdict.end() :]
    match = _LETTER.match(text)
    if not match:
        return ("", text) if states_key(text) else without_remarks(text)
    if re.match(r"\s*(?:项|选项|[：:])", text[match.end() :]):
        return text, ""
    if re.fullmatch(rf"(?:\s*[A-J][.．、]?\s*[{HAN}/；;]{{4,20}}){{2,}}", text):  # blanks named by letters
        return text, ""
    if _goes_through_options(match[1], text[match.end() :]):
        return "", text
    rest = text[match.end() :].lstrip(" \t\n）)]】.．。、，,；;")
    if re.fullmatch(r"[（(][^（）()]*[）)]", rest):
        rest = rest[1:-1]
    return (
        (match[1], rest)
        if len(rest) > 8 and re.search(r"[，。：“]|^[A-J][.．]\w+\W+[A-J][.．]", rest)
        else (text, "")
    )


def _goes_through_options(letter: str, rest: str) -> bool:
    """Whether a letter only opens remarks on each option, as in `A．用错对象。B．正确。`"""
    others = re.findall(rf"(?<![A-Za-z])([A-J])([^A-Za-z{HAN}“]?)", rest)
    if not re.search(f"[{HAN}]", rest) or letter in dict(others) or re.match(r"\s*[A-J]", rest):
        return False
    is_joined_to_prose = re.match(rf"[{HAN}“]|、[A-J]", rest)
    return any(is_joined_to_prose or (after == rest[0] and after not in "。\n") for _other, after in others)


def as_letter(key: str) -> str:
    """The key of a question whose options are numbered."""
    number = key.strip(" （）()。；;，,")
    index = max(
        CIRCLED.find(number), "123456789".find(number), "⑴⑵⑶⑷⑸⑹".find(number), "甲乙丙丁".find(number)
    )
    return LETTERS[index] if len(number) == 1 and index >= 0 else key


def _read(key: object, content: dict[str, Any], idioms: Idioms, bank: Collection[str]) -> Answer:
    answer: Any = key
    if "options" not in content and "sentences" not in content:
        if isinstance(key, list):
            answer = [[accepted] if isinstance(accepted, str) else accepted for accepted in key]
        elif isinstance(key, str) and content.get("task") == "complete":
            answer = missing_characters(key, content["text"], idioms)
        elif isinstance(key, str):
            blanks = max(1, content["text"].count(BLANK))
            whole = [] if key in idioms else from_whole_text(key, content["text"])
            answer = whole or written_idioms(key, blanks, idioms)
            if answer == [["略"]] or (bank and any(word not in bank for blank in answer for word in blank)):
                return None
    elif isinstance(key, str):
        answer = _choice(key.strip(), content)
    return answer if draft_form(content).key_fits(answer) else None


def _choice(key: str, content: dict[str, Any]) -> int | None:
    # The key may be the option itself. A bare digit could count from 0 or from 1.
    if "sentences" not in content:
        names = ["".join(option) for option in content["options"]]
    elif "options" in content:
        names = ["".join(CIRCLED[i : i + 1] for i in option) for option in content["options"]]
    else:
        names = list(CIRCLED) if key in CIRCLED else [sentence["idiom"] for sentence in content["sentences"]]
    names = [re.sub(r"[\s、，,/。；;“”]", "", name) for name in names]
    if names == list(_VERDICTS):
        key = next(
            (name for name, signs in _VERDICTS.items() if key.strip("（）() 。") in signs.split()), key
        )
    key = re.sub(rf"^([{HAN}]{{4}})\s*[（(]([A-J])[）)]$", r"\2．\1", key)
    if letter := _LETTER.match(key):
        index, rest = LETTERS.index(letter[1].upper()), re.sub(r"\W", "", key[letter.end() :])
        if rest and rest in names:
            return index if names.index(rest) == index else None
        return None if _SECOND_THOUGHT.search(key[letter.end() :]) else index
    key = re.sub(r"[\s、，,/。；;“”]", "", key)
    return names.index(key) if names.count(key) == 1 else None


def _conflict(written: Sequence[object]) -> Doubt:
    keys = ", ".join(excerpt(str(key)) for key in written[:6])
    return Doubt("key_conflict", _("The file gives different keys: %(keys)s.") % {"keys": keys})


def _strange_word(draft: Draft, written: str, idioms: Idioms) -> str:
    """A written answer that is no idiom, or that may belong to a blank which was not found."""
    if not isinstance(draft.answer, list):
        return ""
    if draft.content.get("task") == "complete":
        completed = draft.form.tested_idioms(draft.answer)
        unknown = (word for word in completed if word not in idioms and not fills(word))
        # A longer word may be a saying, unless it is only an idiom with a character or two too many.
        return next((w for w in unknown if len(w) <= 4 or (len(w) <= 6 and idioms_in(w, idioms))), "")
    return stray_word(written, draft.answer, idioms)
