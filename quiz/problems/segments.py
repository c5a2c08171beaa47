"""Cutting a sentence into the pieces that a page shows: blanks, the tested idiom and highlighted words."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from quiz.idioms.display import in_reader_script
from quiz.idioms.script import keeping_offsets
from quiz.problems.function_words import is_content_word
from recommender.interface import Highlight
from recommender.problems import BLANK

HEAT_STEPS = 5
# Below this share of the strongest word's weight, a wash would be noise.
FAINTEST = 0.12


@dataclass(frozen=True)
class Segment:
    text: str
    # 0 to HEAT_STEPS, relative to the word with the most attention.
    heat: int = 0
    is_idiom: bool = False
    # Counted from 1; 0 for anything but a blank.
    blank: int = 0
    # Whether these words decide the answer.
    is_clue: bool = False


def segments(
    text: str,
    attention: Sequence[Highlight] = (),
    idiom: str = "",
    fills: Sequence[str] = (),
    clues: Sequence[Sequence[int]] = (),
) -> list[Segment]:
    """`idiom` is marked where it first stands, and `fills` are written into the blanks."""
    heats, blanks = _heats(len(text), attention), [0] * len(text)
    for number, match in enumerate(re.finditer(BLANK, text), start=1):
        blanks[match.start() : match.end()] = [number] * len(BLANK)
    start = text.find(idiom)
    marked = range(start, start + len(idiom)) if start >= 0 else range(0)
    # Not piece by piece: conversion needs whole phrases.
    shown = keeping_offsets(in_reader_script, text)

    in_clue = {i for clue in clues for i in range(*clue)}

    def role(i: int) -> tuple[int, bool, int, bool]:
        return (0 if blanks[i] or i in marked else heats[i], i in marked, blanks[i], i in in_clue)

    pieces = []
    for (heat, is_idiom, blank, is_clue), run in groupby(range(len(text)), role):
        piece = "".join(shown[i] for i in run)
        if blank:
            piece = in_reader_script(fills[blank - 1]) if blank <= len(fills) else ""
        pieces.append(Segment(piece, heat, is_idiom, blank, is_clue))
    return pieces


def strongest_words(text: str, attention: Sequence[Highlight], count: int = 3) -> list[str]:
    """The content words with the most attention. The wash of colour shows every word's."""
    words = (text[start:end] for start, end, _ in sorted(attention, key=lambda word: -word[2]))
    return list(dict.fromkeys(filter(is_content_word, words)))[:count]


def _heats(length: int, attention: Sequence[Highlight]) -> list[int]:
    heats = [0] * length
    strongest = max((weight for _, _, weight in attention), default=0)
    for start, end, weight in attention:
        if weight > FAINTEST * strongest:
            heats[start:end] = [math.ceil(HEAT_STEPS * (weight / strongest))] * (end - start)
    return heats
