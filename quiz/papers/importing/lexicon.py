"""Set phrases that the dictionary may lack, from jieba's word list. It is read only when one is needed."""

import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from recommender.problems import BLANK

_FUNCTION_CHARACTERS = set("的地得了着过是在和与把被我你他她它们这那很都也就还又才太吗呢吧啊")


def _word_list() -> str:
    """Lines of word, count and part of speech."""
    return Path(str(distribution("jieba").locate_file("jieba/dict.txt"))).read_text(encoding="utf-8")


@cache
def set_phrases() -> frozenset[str]:
    return frozenset(re.findall(r"(?m)^(\w{4}) \d+ [il]$", _word_list()))


@cache
def _common_words() -> frozenset[str]:
    return frozenset(re.findall(r"(?m)^(\w\w) \d{3,} ", _word_list()))


@cache
def _four_character_words() -> str:
    return "\n".join(re.findall(r"(?m)^(\w{4}) \d+ (?!n[stz])", _word_list()))


def fills(gapped: str) -> list[str]:
    """The four-character words that a word with blanks, such as 守株待____, could be."""
    pattern = ".{1,3}".join(map(re.escape, gapped.split(BLANK)))
    return re.findall(f"(?m)^{pattern}$", _four_character_words()) if gapped.replace(BLANK, "") else []


def likely_idioms(text: str) -> list[str]:
    """The set phrases in a text; failing that, four characters that hold no everyday word."""
    windows = [(match.start(), match[1]) for match in re.finditer(r"(?=([\u3400-\u9fff]{4}))", text)]
    if known := [word for _start, word in windows if word in set_phrases()]:
        literary = [word for word in dict.fromkeys(known) if _FUNCTION_CHARACTERS.isdisjoint(word)]
        if literary:
            return literary
    everyday = {at + i for at in range(len(text)) if text[at : at + 2] in _common_words() for i in (0, 1)}
    rare = [
        word
        for start, word in windows
        if everyday.isdisjoint(range(start, start + 4)) and _FUNCTION_CHARACTERS.isdisjoint(word)
    ]
    return rare[-1:] or known


def is_nearly_a_phrase(word: str) -> bool:
    """Whether a word is a set phrase, or one character away from one, as in a question on spelling."""
    return len(word) == 4 and any(word[:at] + "?" + word[at + 1 :] in _phrases_less_one() for at in range(4))


@cache
def _phrases_less_one() -> frozenset[str]:
    idioms = re.findall(r"(?m)^(\w{4}) \d\d+ i$", _word_list())
    return frozenset(word[:at] + "?" + word[at + 1 :] for word in idioms for at in range(4))
