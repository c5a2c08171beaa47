"""Finding idioms in which one character was swapped for another that sounds the same."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from django.db.models import Count, Max
from pypinyin import Style, pinyin

from quiz.idioms.corrections import misspellings
from quiz.idioms.models import OCCASIONAL, SHORTEST_IDIOM, Idiom
from quiz.idioms.packaged import word_frequencies
from quiz.idioms.queries import all_idiom_texts
from quiz.idioms.script import keeping_offsets, to_simplified, to_traditional
from quiz.writing.text import LONGEST_IDIOM, SENTENCE, Occurrence, find_idioms

# Counts in jieba's word list.
KNOWN_WORD, COMMON_WORD = 30, 1000


class Spelling(NamedTuple):
    place: Occurrence
    # The idiom that stands there, or those that may be meant.
    idioms: list[str]
    is_misspelt: bool


@dataclass(frozen=True)
class SpellChecker:
    known: frozenset[str]
    # Spellings that the dictionary lists but exams mark wrong, to the standard ones.
    misspellings: dict[str, str]
    # An idiom with one character replaced by `?`, to the idioms like it and their syllable at that place.
    patterns: dict[str, list[tuple[str, str]]]
    lengths: list[int]
    in_use: frozenset[str]
    words: dict[str, int]

    def corrections(self, text: str, start: int, limit: int) -> list[str]:
        """The idioms that the text from `start` misspells, the longest and then the commonest first."""
        for end in (start + length for length in self.lengths if start + length <= limit):
            if text[start:end] not in self.words and (found := list(self._homophones(text, start, end))):
                return found
        return []

    def _homophones(self, text: str, start: int, end: int) -> Iterator[str]:
        for place in range(start, end):
            for idiom, syllable in self.patterns.get(f"{text[start:place]}?{text[place + 1 : end]}", ()):
                sounds = {syllable} | _readings(idiom[place - start])
                if sounds & _readings(text[place]) and self._is_plausible(idiom, text, start, end, place):
                    yield idiom

    def _is_plausible(self, idiom: str, text: str, start: int, end: int, place: int) -> bool:
        """Ordinary words can spell all but one character of an idiom, above all of one that nobody uses."""
        pairs = {i: self.words.get(text[i : i + 2], 0) for i in (place - 1, place) if i >= 0}
        if idiom not in self.in_use:
            return not any(pairs.values())
        # 毫无意义 is two everyday words, not a misspelling of 毫无疑义.
        halves = text[start : start + 2], text[start + 2 : end]
        if all(self.words.get(half, 0) >= COMMON_WORD for half in halves):
            return False
        crosses_edge = [count for i, count in pairs.items() if i in (start - 1, end - 1)]
        return not any(count >= COMMON_WORD for count in crosses_edge)


def find_spellings(text: str) -> list[Spelling]:
    """The idioms of a text in either script, rightly or wrongly spelt, from left to right."""
    checker = _checker(*Idiom.objects.aggregate(Count("pk"), Max("pk")).values())
    simplified, found = keeping_offsets(to_simplified, text), []
    for place in find_idioms(simplified, checker.known):
        written = simplified[place.start : place.end]
        standard = checker.misspellings.get(written)
        found.append(Spelling(place, [standard or written], is_misspelt=bool(standard)))
    taken = {index for spelling in found for index in range(spelling.place.start, spelling.place.end)}
    for sentence in SENTENCE.finditer(simplified):
        for start in range(*sentence.span()):
            reach = range(start, min(start + LONGEST_IDIOM, sentence.end()))
            if idioms := checker.corrections(
                simplified, start, min(taken.intersection(reach), default=reach.stop)
            ):
                place = Occurrence(start, start + len(idioms[0]), *sentence.span())
                taken.update(range(place.start, place.end))
                # 不著邊際 is right, though 著 does not convert to 着.
                found.append(
                    Spelling(place, idioms, text[place.start : place.end] != to_traditional(idioms[0]))
                )
    return sorted(found, key=lambda spelling: spelling.place.start)


@lru_cache(maxsize=1)
def _checker(count: int, last_id: int | None) -> SpellChecker:
    """The arguments only tell when the dictionary has gained or lost an entry."""
    known = all_idiom_texts()
    standard = {wrong: right for wrong, right in misspellings().items() if right in known}
    patterns, in_use = defaultdict(list), set()
    rows = Idiom.objects.order_by("-frequency").values_list(
        "text", "search_syllables", "frequency", "english"
    )
    for idiom, syllables, frequency, english in rows:
        if idiom in standard or not SHORTEST_IDIOM <= len(idiom) <= LONGEST_IDIOM:
            continue
        if frequency >= OCCASIONAL or english:
            in_use.add(idiom)
        readings = iter(re.findall("[a-z]+", syllables))
        for place, character in enumerate(idiom):
            if character.isalpha():
                patterns[f"{idiom[:place]}?{idiom[place + 1 :]}"].append((idiom, next(readings, "")))
    words = {word: n for word, n in word_frequencies().items() if n >= KNOWN_WORD and len(word) in (2, 4)}
    lengths = sorted({len(pattern) for pattern in patterns}, reverse=True)
    return SpellChecker(frozenset(known), standard, dict(patterns), lengths, frozenset(in_use), words)


@cache
def _readings(character: str) -> set[str]:
    return {reading for readings in pinyin(character, Style.NORMAL, True, "ignore") for reading in readings}
