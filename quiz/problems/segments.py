"""Cutting a sentence into the pieces that a page shows: blanks, the tested idiom and highlighted words."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice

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
        heats[match.start() : match.end()] = [0] * len(BLANK)
    start = text.find(idiom)
    marked = range(start, start + len(idiom)) if start >= 0 else range(0)
    # Not piece by piece: conversion needs whole phrases.
    shown = keeping_offsets(in_reader_script, text)

    heats[marked.start : marked.stop] = [0] * len(marked)
    is_marked, is_clue = _flags(len(text), [marked]), _flags(len(text), [range(*clue) for clue in clues])
    pieces, start = [], 0
    for (heat, is_idiom, blank, in_clue), run in groupby(
        zip(heats, is_marked, blanks, is_clue, strict=False)
    ):
        end = start + len(list(run))
        piece = shown[start:end]
        if blank:
            piece = in_reader_script(fills[blank - 1]) if blank <= len(fills) else ""
        pieces.append(Segment(piece, heat, is_idiom, blank, in_clue))
        start = end
    return pieces


def _flags(length: int, spans: Sequence[range]) -> list[bool]:
    flags = [False] * length
    for span in spans:
        flags[span.start : span.stop] = [True] * len(span)
    return flags


def strongest_words(text: str, attention: Sequence[Highlight], count: int = 3) -> list[str]:
    """The content words with the most attention. The wash of colour shows every word's."""
    words = (text[start:end] for start, end, _ in sorted(attention, key=lambda word: -word[2]))
    return list(islice(filter(is_content_word, dict.fromkeys(words)), count))


def _heats(length: int, attention: Sequence[Highlight]) -> list[int]:
    heats = [0] * length
    strongest = max((weight for _, _, weight in attention), default=0)
    for start, end, weight in attention:
        if weight > FAINTEST * strongest:
            heats[start:end] = [math.ceil(HEAT_STEPS * (weight / strongest))] * (end - start)
    return heats
