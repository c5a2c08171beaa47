"""Rejoins the cells of a table whose text is wrapped. A file draws each cell whole before the next."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from .marked import Marked
from .pdf_phrases import Phrase, rows_of

# In lines. Anything taller is a column of the page.
_TALLEST_CELL = 4


def unwrapped_rows(phrases: list[Phrase]) -> Iterator[list[Phrase]]:
    for rows in _drawn_together(rows_of(phrases)):
        cells = _cells([phrase for row in rows for phrase in row]) if 1 < len(rows) <= _TALLEST_CELL else []
        if len(cells) > 1 and all(a.right < b.left for a, b in pairwise(cells)):
            yield cells
        else:
            yield from rows


def _drawn_together(rows: list[list[Phrase]]) -> list[list[list[Phrase]]]:
    """A row goes with those above it if it was begun before they were finished."""
    groups: list[list[list[Phrase]]] = []
    latest = -1
    for row in rows:
        if not any(0 <= phrase.order < latest for phrase in row):
            groups.append([])
        groups[-1].append(row)
        latest = max(latest, *(phrase.order for phrase in row))
    return groups


def _cells(phrases: list[Phrase]) -> list[Phrase]:
    if any(phrase.order < 0 for phrase in phrases):
        return []
    first, *others = sorted(phrases, key=lambda phrase: phrase.order)
    cells = [first]
    for phrase in others:
        cell = cells[-1]
        if phrase.left < cell.right and phrase.baseline < cell.baseline - cell.size / 2:
            gap = Marked.of(" " if phrase.content.text[0].isascii() else "")
            left, right = min(cell.left, phrase.left), max(cell.right, phrase.right)
            cells[-1] = replace(phrase, content=cell.content + gap + phrase.content, left=left, right=right)
        else:
            cells.append(phrase)
    return cells
