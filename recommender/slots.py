"""The stretch of text that a network reads to fill one place."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from recommender.problems import BLANK
from recommender.words import Span

# Characters kept on each side of the place.
REACH = 96


class Slot(NamedTuple):
    left: str
    right: str

    def filled(self, idiom: str = BLANK) -> str:
        return self.left + idiom + self.right


class Passage(NamedTuple):
    slot: Slot
    # For each character of the slot's text, its index in the problem's text; -1 if it was put in.
    origins: list[int]


def blank_spans(text: str) -> list[Span]:
    return [match.span() for match in re.finditer(BLANK, text)]


def passage_at(text: str, holes: Sequence[Span], target: int = 0, fillers: Sequence[str] = ()) -> Passage:
    """The window round one hole. The other holes take their fillers, or stay blank without any."""
    pieces: list[str] = []
    origins: list[int] = []
    position = start = 0
    for index, (hole_start, hole_end) in enumerate(holes):
        filler = fillers[index] if fillers and index != target else BLANK
        origins += range(position, hole_start)
        if index == target:
            start = len(origins)
        origins += [-1] * len(filler)
        pieces += [text[position:hole_start], filler]
        position = hole_end
    whole = "".join(pieces) + text[position:]
    origins += range(position, len(text))
    first, end = max(0, start - REACH), start + len(BLANK)
    return Passage(Slot(whole[first:start], whole[end : end + REACH]), origins[first : end + REACH])
