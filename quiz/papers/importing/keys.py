"""Reads a question's key. Where the source is unclear there is no key, or a doubt."""

import re
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from quiz.problems.forms import draft_form
from quiz.problems.labels import CIRCLED, LETTERS
from recommender.problems import BLANK

from .drafts import Answer, Doubt, Draft, Idioms, excerpt
from .lexicon import fills
from .normalise import HAN

_LETTER = re.compile(
    r"[\s（(\[【]*(?:选项?|(?i:option))?\s*([A-Ja-j])(?![A-Za-z])"
    r"(?![）)]?[\s、,，/和或；;]+[（(]?[A-Ja-j](?![\w.．：:]|、[^A-J]))"
)
_CONCLUSION = re.compile(
    r"(?:故|所以|因此|综上|本题|应该?|答案)[，,]?(?:本题|此题)?(?:正确)?(?:答案)?应?(?:选择?|为|是)\s*[：:]?\s*([A-J])(?![A-Za-z、])"
    r"|^选([A-J])(?![A-Za-z、])|^([A-J])(?:。|$)"
)
_ON_ONE_OPTION = re.compile(r"(?<![A-Za-z、])([A-J])(?![A-Za-z]|、[A-J])([^A-J]*)")
_CALLED_WRONG = re.compile("有误|错误|不当|不恰当|不正确|误用|用错|望文生义|不合语境|不符合")
_CALLED_RIGHT = re.compile("(?<!不)(?:正确|恰当|符合语境)")
_BLANK_NAME = re.compile(
    r"([①-⑳⑴-⒇]|[（(]\d{1,2}[）)]|第[一二三四五六\d][空处]|(?<![\w])(?:[A-J甲乙丙丁]\s*[：:.．、处]|\d{1,2}[.．、]))"
)
_MARKING_NOTE = re.compile(
    r"[（(][^（）()]*(?:\d\s*分|即可|给分|得分|不唯一)[^（）()]*[）)]|(?:评分|每[空处])[^①-⑩]*"
    r"|(?:参考)?示例[一二三\d]?|答案不唯一|(?:意思对|符合语境)即可"
)
_WORDS = re.compile(f"[{HAN}]+(?:，[{HAN}]+)?")
_VERDICTS = {"正确": "√ ✓ ✔ 对 T", "错误": "× ✗ ✘ 错 X x F"}


def set_key(
    draft: Draft,
    *stated: object,
    from_explanation: bool = False,
    idioms: Idioms = frozenset(),
    bank: Sequence[str] = (),
) -> None:
    """Give the draft the key that its source states, as text or in our JSON form.

    With `from_explanation`, a key that only the explanation names is offered with a doubt.
    `idioms` tells two idioms from one saying with a comma. A key must come from the word `bank`, if any.
    """
    written = [key for key in stated if key is not None and key != ""]
    read = [_read(key, draft.content, idioms, bank) for key in written]
    answers = [answer for answer in read if answer is not None]
    concluded = _concluded(draft)
    if any(answer != answers[0] for answer in answers):
        draft.reading_doubts.append(_conflict(written))
    elif answers:
        draft.answer = answers[0]
        if len(answers) < len(read):
            draft.reading_doubts.append(_conflict(written))
        elif concluded is not None and concluded != draft.answer:
            message = _("The explanation ends by choosing %(letter)s, which is not the key.")
            draft.reading_doubts.append(Doubt("key_conflict", message % {"letter": LETTERS[concluded]}))
        elif from_explanation and (word := _strange_word(draft, str(written[0]), idioms)):
            message = _("Check that “%(word)s” is an answer to this question.")
            draft.reading_doubts.append(Doubt("key_unusual", message % {"word": word}))
    elif written and not (concluded is not None and re.search("略|见解析", str(written[0]))):
        message = _("The key “%(key)s” does not name one answer to this question.")
        draft.reading_doubts.append(Doubt("key_unreadable", message % {"key": excerpt(str(written[0]))}))
    elif from_explanation and (chosen := _singled_out(draft) if concluded is None else concluded) is not None:
        draft.answer, draft.key_source = chosen, _("The explanation")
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
    match = _LETTER.match(text)
    if not match or re.match(r"\s*(?:项|选项|[：:])", text[match.end() :]):
        return text, ""
    if re.fullmatch(rf"(?:\s*[A-J][.．、]\s*[{HAN}/；;]{{4,20}}){{2,}}", text):  # blanks named by letters
        return text, ""
    rest = text[match.end() :].lstrip(" \t\n）)]】.．。、，,；;")
    if re.fullmatch(r"[（(][^（）()]*[）)]", rest):
        rest = rest[1:-1]
    return (match[1], rest) if len(rest) > 12 and re.search("[，。：“]", rest) else (text, "")


def single_keys(text: str) -> list[str]:
    """The keys in a run without numbers, such as BBCBD or 画蛇添足、废寝忘食."""
    text = _MARKING_NOTE.sub(" ", text)
    if re.fullmatch(rf"(?:[A-J甲乙丙丁]\s*[：:.．、处]\s*[{HAN}/]{{3,}}[\s；;]*)+", text) or re.search(
        "[①-⑳]\\s*\\w", text
    ):
        return [piece.strip(" \n；;，、") for piece in _BLANK_NAME.split(text)[2::2]]
    text = re.sub(r"\s*([/／]|[（(](?![A-J])|或者?)\s*", r"\1", re.sub(r"[（(]\d{1,2}[）)]", " ", text))
    return re.findall(rf"[A-Ja-j√×①-⑩]|[{HAN}](?:[{HAN}/／]|[（(][{HAN}/、]+[）)])*", text)


def as_letter(key: str) -> str:
    """The key of a question whose options are numbered."""
    number = key.strip(" （）()。；;，,")
    index = max(CIRCLED.find(number), "123456789".find(number), "⑴⑵⑶⑷⑸⑹".find(number))
    return LETTERS[index] if len(number) == 1 and index >= 0 else key


def with_bank_words(key: str, bank: Sequence[str]) -> str:
    """A key that names the words of a bank by letter or number, with the words in their place."""
    if not bank or re.search(f"[{HAN}]", key):
        return key
    names = re.findall("[A-Za-z]", key) or [as_letter(number) for number in re.findall("[①-⑩]", key)]
    indexes = [ord(name.upper()) - ord("A") for name in names]
    return "；".join(bank[index] for index in indexes) if indexes and max(indexes) < len(bank) else key


def written_idioms(text: str, blanks: int, idioms: Idioms = frozenset()) -> list[list[str]]:
    """The accepted idioms for each blank, from `①甲/乙 ②丙` and its like."""
    text = _MARKING_NOTE.sub(" ", text)
    before, *named = _BLANK_NAME.split(text)
    if named:
        # Names come round again where several sample answers follow one another.
        by_name: dict[str, str] = {}
        for name, piece in zip(named[::2], named[1::2], strict=True):
            by_name[name] = f"{by_name.get(name, '')}/{piece}" if name in by_name else piece
        pieces = [] if re.search(f"[{HAN}]{{4}}", before) else list(by_name.values())
    elif blanks == 1:
        pieces = [text]
    else:
        text = re.sub(r"\s*([/／（(]|或者?)\s*", r"\1", text.strip())
        splits = [
            [p for p in re.split(s, text) if p.strip()] for s in ("[\n；;]", r"[\s；;]", r"[\s；;、，,]")
        ]
        pieces = next((pieces for pieces in splits if len(pieces) == blanks), [])
    return [_alternatives(piece, idioms) for piece in pieces]


def _alternatives(text: str, idioms: Idioms) -> list[str]:
    words: list[str] = []
    for word in _WORDS.findall(re.sub(r"(?<![\w])或者?|(?<=\w{4})或者?(?=\w{4})", "/", text)):
        halves = word.split("，")
        words += halves if word not in idioms and any(half in idioms for half in halves) else [word]
    return list(dict.fromkeys(word for word in words if len(word) > 2 or len(words) == 1 or "/" in text))


def _missing_characters(key: str, text: str, idioms: Idioms) -> list[list[str]]:
    """The key of 补全成语, which may give the characters or the whole idioms."""
    blanks, words = (
        text.count(BLANK),
        re.findall(rf"(?:[{HAN}，]|{BLANK})*{BLANK}(?:[{HAN}，]|{BLANK})*", text),
    )
    patterns = ["(.+?)".join(map(re.escape, word.split(BLANK))) for word in words]
    if (
        whole := re.fullmatch(r"\W*".join(["", *patterns, ""]), _BLANK_NAME.sub(" ", key)[:400])
        if blanks <= 40 and _holds(key, words)
        else None
    ):
        return [[characters] for characters in whole.groups()]
    listed = written_idioms(key, blanks, idioms)
    characters = re.findall(f"[{HAN}]", _MARKING_NOTE.sub("", key))
    if len(characters) == blanks:
        return [[character] for character in characters]
    return listed if all(len(fill) < 4 or "，" in text for blank in listed for fill in blank) else []


def _holds(key: str, words: list[str]) -> bool:
    return all(piece in key for word in words for piece in word.split(BLANK))


def _read(key: object, content: dict[str, Any], idioms: Idioms, bank: Sequence[str]) -> Answer:
    answer: Any = key
    if "options" not in content and "sentences" not in content:
        if isinstance(key, list):
            answer = [[accepted] if isinstance(accepted, str) else accepted for accepted in key]
        elif isinstance(key, str) and content.get("task") == "complete":
            answer = _missing_characters(key, content["text"], idioms)
        elif isinstance(key, str):
            answer = written_idioms(key, max(1, content["text"].count(BLANK)), idioms)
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
    if letter := _LETTER.match(key):
        index, rest = LETTERS.index(letter[1].upper()), re.sub(r"\W", "", key[letter.end() :])
        return None if rest and rest in names and names.index(rest) != index else index
    key = re.sub(r"[\s、，,/。；;“”]", "", key)
    return names.index(key) if names.count(key) == 1 else None


def _conflict(written: Sequence[object]) -> Doubt:
    keys = ", ".join(excerpt(str(key)) for key in written[:6])
    return Doubt("key_conflict", _("The file gives different keys: %(keys)s.") % {"keys": keys})


def _concluded(draft: Draft) -> int | None:
    found = _CONCLUSION.findall(draft.explanation)
    index = LETTERS.index("".join(found[-1])) if found else None
    return index if index is not None and draft.form.key_fits(index) else None


def _singled_out(draft: Draft) -> int | None:
    """The one option that an explanation calls wrong or right, whichever is asked for."""
    wants_wrong = draft.content.get("ask") == "wrong" or _CALLED_WRONG.search(
        draft.content.get("question", "")
    )
    chosen = {
        LETTERS.index(letter)
        for letter, said in _ON_ONE_OPTION.findall(draft.explanation)
        if (_CALLED_WRONG.search(said) if wants_wrong else _CALLED_RIGHT.search(said))
    }
    return min(chosen) if len(chosen) == 1 and draft.form.key_fits(min(chosen)) else None


def _strange_word(draft: Draft, written: str, idioms: Idioms) -> str:
    """A written answer that is no idiom, or that may belong to a blank which was not found."""
    if not isinstance(draft.answer, list):
        return ""
    if draft.content.get("task") == "complete":
        completed = draft.form.tested_idioms(draft.answer)
        return next((w for w in completed if w not in idioms and not fills(w) and len(w) <= 4), "")
    words = [word for blank in draft.answer for word in blank]
    if len(draft.answer) == 1 < len(words) and not re.search("[/／或、，,（(]|示例", written):
        return words[1]
    return next((word for word in words if word not in idioms and len(word) != 4), "")
