"""The stretch of text that a network reads to fill one place."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from recommender.problems import BLANK, Cloze
from recommender.words import Span

# Characters kept on each side of the place.
REACH = 96
# A text up to this long is read whole: an exam's clue may lie anywhere in its passage.
WHOLE_TEXT = 320


class Slot(NamedTuple):
    left: str
    right: str
    # Shorter than BLANK where the options are ordinary words: one mask for each of their characters.
    blank: str = BLANK

    def filled(self, idiom: str | None = None) -> str:
        return self.left + (self.blank if idiom is None else idiom) + self.right


class Passage(NamedTuple):
    slot: Slot
    # For each character of the slot's text, its index in the problem's text; -1 if it was put in.
    origins: list[int]


def blank_spans(text: str) -> list[Span]:
    return [match.span() for match in re.finditer(BLANK, text)]


def cloze_passages(problem: Cloze) -> list[Passage]:
    """One passage for each blank, with the other blanks left open."""
    holes = blank_spans(problem.text)
    blanks = [BLANK[: max(map(len, column))] for column in zip(*problem.options, strict=True)]
    blanks = blanks or [BLANK] * len(holes)
    return [passage_at(problem.text, holes, target, blanks, blank) for target, blank in enumerate(blanks)]


def passage_at(
    text: str, holes: Sequence[Span], target: int = 0, fillers: Sequence[str] = (), blank: str = BLANK
) -> Passage:
    """The window round one hole. The other holes take their fillers, or stay blank without any."""
    pieces: list[str] = []
    origins: list[int] = []
    position = start = 0
    for index, (hole_start, hole_end) in enumerate(holes):
        filler = blank if index == target else fillers[index] if fillers else BLANK
        origins += range(position, hole_start)
        if index == target:
            start = len(origins)
        origins += [-1] * len(filler)
        pieces += [text[position:hole_start], filler]
        position = hole_end
    whole = "".join(pieces) + text[position:]
    origins += range(position, len(text))
    reach = REACH if len(whole) > WHOLE_TEXT else WHOLE_TEXT
    first, end = max(0, start - reach), start + len(blank)
    return Passage(Slot(whole[first:start], whole[end : end + reach], blank), origins[first : end + reach])
