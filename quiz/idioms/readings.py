"""Settling an idiom's pinyin between the packaged dictionary, CC-CEDICT and pypinyin."""

import re
from functools import cache

from pypinyin import Style, lazy_pinyin
from pypinyin.contrib.tone_convert import to_normal, to_tone
from pypinyin.phrases_dict import phrases_dict
from pypinyin.pinyin_dict import pinyin_dict

# Dictionaries do not write the tone changes that these two undergo in speech.
_WITHOUT_SANDHI = {"一": "yī", "不": "bù"}


def settle_pinyin(idiom: str, packaged: str, cedict: list[str]) -> str:
    """One syllable for each character, from the first source that has one.

    The order is CC-CEDICT, pypinyin's list of phrases, the packaged reading if the character can be read
    so, and pypinyin's guess.
    """
    characters = idiom.replace("，", "")
    count = len(characters)
    listed = [choices[0] for choices in phrases_dict.get(characters, [])]
    given = re.findall(r"[^\s,，、]+", packaged.replace("ɡ", "g"))
    columns = [source if len(source) == count else [""] * count for source in (cedict, listed)]
    # The package cuts long readings short; what is left is still of use.
    columns.append((given + [""] * count)[:count])
    syllables = [
        _WITHOUT_SANDHI.get(character)
        or _with_tone_mark(numbered)
        or in_phrase
        or _possible_reading(character, as_given)
        or lazy_pinyin(characters, Style.TONE)[place]
        for place, (character, numbered, in_phrase, as_given) in enumerate(
            zip(characters, *columns, strict=True)
        )
    ]
    remaining = iter(syllables)
    return "，".join(" ".join(next(remaining) for _ in clause) for clause in idiom.split("，"))


@cache
def _with_tone_mark(numbered: str) -> str:
    # CC-CEDICT's neutral tones follow speech, even in literary idioms such as 正人君子.
    return to_tone(numbered) if numbered and not numbered.endswith("5") else ""


@cache
def _possible_reading(character: str, syllable: str) -> str:
    """The syllable if the character has that reading, else the reading that differs only in tone."""
    readings = pinyin_dict.get(ord(character), "").split(",")
    if syllable in readings:
        return syllable
    return next((reading for reading in readings if to_normal(reading) == to_normal(syllable)), "")
