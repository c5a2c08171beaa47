"""Puts a page's phrases in the order of reading, column by column."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from .marked import Marked
from .pdf_cells import unwrapped_rows
from .pdf_phrases import Phrase, overhang, rows_of

# In ems.
_NARROWEST_COLUMN = 8
_NARROWEST_GUTTER = 0.8
_GUTTERS_TRIED = 12
_MOST_COLUMNS = 6
_MOST_TITLES = 3
# Options that stand side by side also leave a gutter, but are read across it.
_PROSE = re.compile(r"(?![（(]?[B-J][.．、)）\s])(?=.*[，。_]).{8,}")


def lines_in_order(phrases: list[Phrase], depth: int = 1) -> Iterator[Marked]:
    if depth == 1:
        titles, phrases = _take_titles(phrases)
        yield from (title.content for title in titles)
    for gutter in _gutters(phrases) if depth < _MOST_COLUMNS else ():
        blocks = [block for band in _bands(phrases, gutter) for block in _columns(band, gutter)]
        if len(blocks) > len(_bands(phrases, gutter)):
            for block in blocks:
                yield from lines_in_order(block, depth + 1)
            return
    yield from map(line_of, unwrapped_rows(phrases))


def line_of(row: list[Phrase]) -> Marked:
    """The gaps become spaces of half an em."""
    parts = [row[0].content]
    for before, phrase in pairwise(row):
        parts += [
            Marked.of(" " * min(16, round(2 * (phrase.left - before.right) / phrase.size))),
            phrase.content,
        ]
    return Marked.join(parts)


def _take_titles(phrases: list[Phrase]) -> tuple[list[Phrase], list[Phrase]]:
    """A short title over three columns crosses no gutter, yet is no part of the middle column."""
    titles: list[Phrase] = []
    for first, *others in rows_of(phrases)[:_MOST_TITLES]:
        if others or first.order < 0 or any(0 <= phrase.order < first.order for phrase in phrases):
            break
        titles.append(first)
        phrases = [phrase for phrase in phrases if phrase is not first]
    return titles, phrases


def _gutters(phrases: list[Phrase]) -> list[float]:
    """Where a column could start, those that the fewest phrases cross first."""
    if not phrases:
        return []
    earliest = min(p.left for p in phrases) + _NARROWEST_COLUMN * median(p.size for p in phrases)
    starts = {int(phrase.left) - 0.5 for phrase in phrases if phrase.left > earliest}
    crossed = {start: sum(_crosses(phrase, start) for phrase in phrases) for start in starts}
    beyond = {start: sum(phrase.left > start for phrase in phrases) for start in starts}
    return sorted(starts, key=lambda start: (crossed[start] + 1) / beyond[start])[:_GUTTERS_TRIED]


def _crosses(phrase: Phrase, gutter: float) -> bool:
    clearance = (_NARROWEST_GUTTER - overhang(phrase.content.text)) * phrase.size
    return phrase.left < gutter < phrase.right + clearance - 1.5


def _bands(phrases: list[Phrase], gutter: float) -> list[list[Phrase]]:
    """The page from the top down, cut wherever rows start or stop running across the gutter."""
    bands: list[list[Phrase]] = []
    was_crossed = None
    for row in rows_of(phrases):
        is_crossed = any(_crosses(phrase, gutter) for phrase in row)
        if is_crossed != was_crossed:
            bands.append([])
        bands[-1] += row
        was_crossed = is_crossed
    return bands


def _columns(band: list[Phrase], gutter: float) -> list[list[Phrase]]:
    left, right = [p for p in band if p.left < gutter], [p for p in band if p.left >= gutter]
    if not right or len(rows_of(left)) < 2 or any(_crosses(phrase, gutter) for phrase in band):
        return [band]
    starts_higher = max(p.baseline for p in right) > min(p.baseline for p in left) + left[0].size / 2
    is_drawn_later = max(p.order for p in left) < min((p.order for p in right if p.order >= 0), default=-1)
    openings = [row[0] for row in rows_of(right) if row[0].left < gutter + 3 * row[0].size]
    is_prose = len(openings) > 2 and any(_PROSE.match(phrase.content.text) for phrase in openings)
    return [left, right] if starts_higher and (is_drawn_later or is_prose) else [band]
