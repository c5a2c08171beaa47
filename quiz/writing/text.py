"""Finding the blanks, the sentences and the idioms in what a writer pasted."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from quiz.idioms.models import SHORTEST_IDIOM
from recommender.problems import BLANK

# A tilde between numbers is a range (3~5), not a blank.
BLANK_MARK = re.compile(r"[_＿﹍]+|(?<!\d)[~～〜]+|[~～〜]+(?!\d)|[（(]\s*[）)]|[\[【]\s*[\]】]")
SENTENCE = re.compile(r"[^。！？!?\n]+[。！？!?]*[”’」』]*")
_WRAP = re.compile(r"(?<=[\w，、])[ \t]{0,8}\r?\n[ \t]{0,8}(?=[\w，、。])")
LONGEST_IDIOM = 15


@dataclass(frozen=True)
class Occurrence:
    """An idiom at text[start:end], within the sentence text[sentence_start:sentence_end]."""

    start: int
    end: int
    sentence_start: int
    sentence_end: int


def with_standard_blanks(text: str) -> str:
    return BLANK_MARK.sub(BLANK, text)


def unwrapped(text: str) -> tuple[str, list[int]]:
    """The text without the line breaks inside its sentences, and where each of its characters stood."""
    dropped = {index for match in _WRAP.finditer(text) for index in range(*match.span())}
    offsets = [index for index in range(len(text)) if index not in dropped]
    return "".join(text[index] for index in offsets), offsets


def replacement(start: int, new: str, old: str) -> str:
    """The value of a button that puts an idiom in place."""
    return f"{start}:{new}:{old}"


def as_typed(text: str) -> str:
    """The text of a form, as the places in a `replacement` count it."""
    return text.replace("\r\n", "\n").strip()


def with_replacement(text: str, order: str) -> str:
    """Carry out a `replacement`, unless the text has changed there, as after a second tap."""
    text = as_typed(text)
    if match := re.fullmatch(r"([0-9]{1,6}):([^:]{1,30}):(.+)", order.replace("\r\n", "\n"), re.DOTALL):
        start, new, old = int(match[1]), match[2], match[3]
        if text.startswith(old, start):
            return text[:start] + new + text[start + len(old) :]
    return text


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
