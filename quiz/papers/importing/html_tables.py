"""Where the cells of an HTML table stand, once those that span rows or columns are counted."""

import re
from itertools import chain

from .limits import MAX_COLUMNS
from .marked import Marked
from .normalise import clean, draw_blanks
from .row_headers import Row

_EMPTY = Marked()


class Grid:
    def __init__(self) -> None:
        # For each row, the part of the page's text at which each of its cells starts.
        self._starts: list[list[int]] = []
        self._merged: list[frozenset[int]] = []
        # For each column, the number of the last row that a cell already fills.
        self._filled: dict[int, int] = {}

    @property
    def height(self) -> int:
        return len(self._starts)

    def add_row(self) -> None:
        self._starts.append([])
        self._merged.append(frozenset(n for n, last in self._filled.items() if last >= len(self._starts)))

    def add_cell(self, start: int, attributes: dict[str, str]) -> None:
        if not self._starts:
            self.add_row()
        row, number = self._starts[-1], len(self._starts)
        while self._filled.get(len(row), 0) >= number:
            row.append(start)
        if len(row) < MAX_COLUMNS:
            across, down = (_span(attributes.get(name, "")) for name in ("colspan", "rowspan"))
            self._filled |= dict.fromkeys(range(len(row), MAX_COLUMNS)[:across], number + down - 1)
            row.append(start)

    def rows(self, parts: list[Marked]) -> list[Row]:
        ends = iter([*chain(*self._starts), len(parts)][1:])
        return [
            Row(number, [_cell(parts[start : next(ends)]) for start in row], merged)
            for number, (row, merged) in enumerate(zip(self._starts, self._merged, strict=True), 1)
        ]


def _span(stated: str) -> int:
    return int(stated) if re.fullmatch("[1-9][0-9]{0,3}", stated) else 1


def _cell(parts: list[Marked]) -> Marked:
    return draw_blanks(clean(Marked.join(parts))).strip() if parts else _EMPTY
