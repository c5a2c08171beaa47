"""The forms in which an idiom is stored for searching."""

import re
import unicodedata
from functools import lru_cache

TONE_MARKS = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
NEUTRAL_TONE = "5"


def search_keys(text: str, traditional: str, pinyin: str) -> dict[str, str]:
    """For 绿林好汉: `绿林好汉 綠林好漢`, `lulinhaohan`, `lu4lin2hao3han4` and `llhh`."""
    syllables = [_numbered(syllable) for syllable in re.findall(r"[^\W\d]+\d?", _composed(pinyin))]
    return {
        "search_characters": " ".join("".join(filter(str.isalnum, form)) for form in (text, traditional)),
        "search_letters": "".join(syllable[:-1] for syllable in syllables).replace("v", "u"),
        "search_syllables": "".join(syllables),
        "search_initials": "".join(syllable[0] for syllable in syllables),
    }


def decomposed(pinyin: str) -> str:
    """Lower-case letters with v for ü, each followed by its tone mark if it has one."""
    letters = unicodedata.normalize("NFKD", pinyin.lower())
    return letters.replace("u\u0308", "v").replace("u:", "v").replace("ɡ", "g").replace("ɑ", "a")


def _composed(pinyin: str) -> str:
    return unicodedata.normalize("NFC", pinyin).replace("u:", "v")


@lru_cache(maxsize=2048)
def _numbered(syllable: str) -> str:
    parts = decomposed(syllable)
    tones = [TONE_MARKS.get(part, part) for part in parts if part in TONE_MARKS or part in "1234"]
    return re.sub("[^a-z]", "", parts) + (tones[0] if tones else NEUTRAL_TONE)
