"""Finding the blanks, the sentences and the idioms in what a writer pasted."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from recommender.problems import BLANK

# A tilde between numbers is a range (3~5), not a blank.
BLANK_MARK = re.compile(r"[_＿﹍]+|(?<!\d)[~～〜]+|[~～〜]+(?!\d)|[（(]\s*[）)]|[\[【]\s*[\]】]")
SENTENCE = re.compile(r"[^。！？!?\n]+[。！？!?]*[”’」』]*")
# Three-character entries are mostly ordinary words, such as 下马威.
SHORTEST_IDIOM, LONGEST_IDIOM = 4, 15


@dataclass(frozen=True)
class Occurrence:
    """An idiom at text[start:end], within the sentence text[sentence_start:sentence_end]."""

    start: int
    end: int
    sentence_start: int
    sentence_end: int


def with_standard_blanks(text: str) -> str:
    return BLANK_MARK.sub(BLANK, text)


def possible_idioms(text: str) -> set[str]:
    return {text[start:end] for start in range(len(text)) for end in _ends(start, len(text))}


def find_idioms(text: str, known: Container[str]) -> list[Occurrence]:
    """The known idioms from left to right, the longest at each place."""
    found = []
    for sentence in SENTENCE.finditer(text):
        start = sentence.start()
        while start < sentence.end():
            end = next((end for end in _ends(start, sentence.end()) if text[start:end] in known), None)
            if end:
                found.append(Occurrence(start, end, *sentence.span()))
            start = end or start + 1
    return found


def _ends(start: int, limit: int) -> Iterator[int]:
    return reversed(range(start + SHORTEST_IDIOM, min(start + LONGEST_IDIOM, limit) + 1))
