"""Converting between simplified characters and Taiwan's standard traditional ones.

OpenCC converts the text, and the spellings of `fixtures/traditional.toml` are then written over its result.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache

from opencc import OpenCC

from quiz.compatibility.finder import names_moved_from
from quiz.idioms.content_files import read_files

__getattr__ = names_moved_from(__name__)

# Taiwan writes these for 着 and 幺, but they are simplified characters too.
_IN_BOTH_SCRIPTS = "著么"
# OpenCC picks the characters of the first line too often, mostly by joining characters across words.
# Where one of them is right, the word is in the table of spellings.
_USUAL_FORMS = str.maketrans(
    "隻齣几夸錶瞭贊剋彆傢捱衚衕揹唸佈伕孃絃譭燬蓆鬨澂嚐箇",
    "只出幾誇表了讚克別家挨胡同背念布夫娘弦毀毀席哄澄嘗個",
)
_CORNER_QUOTES = str.maketrans("“”‘’", "「」『』")
_ENGLISH = re.compile("[A-Za-z][ ’][A-Za-z]")


class _Spellings:
    """Words of two or more characters, each with a respelling of the same length."""

    def __init__(self, respelt: Mapping[str, str]) -> None:
        self._respelt = respelt
        self._by_opening: dict[str, list[str]] = defaultdict(list)
        for word in sorted(respelt, key=len, reverse=True):
            self._by_opening[word[:2]].append(word)

    def write_over(self, source: str, converted: str) -> str:
        """Where words overlap, the one that starts first wins, and then the longer."""
        if len(source) != len(converted):
            return converted
        characters, end = list(converted), 0
        for start in range(len(source) - 1):
            for word in self._by_opening.get(source[start : start + 2], ()):
                if source.startswith(word, start) and start + len(word) > end:
                    first, end = max(start, end), start + len(word)
                    characters[first:end] = self._respelt[word][first - start :]
        return "".join(characters)


def to_traditional(text: str) -> str:
    """With Taiwan's quotation marks, unless the text is English that quotes Chinese."""
    converted = _converter("s2tw").convert(text).translate(_USUAL_FORMS)
    if not _ENGLISH.search(text):
        converted = converted.translate(_CORNER_QUOTES)
    return _traditional_spellings().write_over(text, converted)


def to_simplified(text: str) -> str:
    """著 becomes 着 only in a text that shows other signs of being traditional."""
    converted = _converter("tw2s").convert(text)
    if len(converted) == len(text):
        pairs = list(zip(text, converted, strict=True))
        is_traditional = any(old != new and old not in _IN_BOTH_SCRIPTS for old, new in pairs)
        kept = "么" if is_traditional else _IN_BOTH_SCRIPTS
        converted = "".join(old if old in kept else new for old, new in pairs)
    return _simplified_spellings().write_over(text, converted)


def keeping_offsets(convert: Callable[[str], str], text: str) -> str:
    """The converted text if each character stays in its place, and otherwise the text as it is."""
    converted = convert(text)
    return converted if len(converted) == len(text) else text


@cache
def own_spellings() -> dict[str, str]:
    """Simplified word or idiom to traditional."""
    return {
        simplified: traditional
        for _, tables in read_files("traditional.toml")
        for table in tables.values()
        for simplified, traditional in table.items()
    }


@cache
def _traditional_spellings() -> _Spellings:
    return _Spellings(own_spellings())


@cache
def _simplified_spellings() -> _Spellings:
    return _Spellings({traditional: simplified for simplified, traditional in own_spellings().items()})


@cache
def _converter(config: str) -> OpenCC:
    return OpenCC(config)
