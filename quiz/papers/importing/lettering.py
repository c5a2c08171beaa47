"""The letters of options that a teacher types one a line, in the editor or over our Word template."""

import re
from collections.abc import Iterator

from quiz.problems.labels import LETTERS

from .marked import Marked

_LABEL = r"(?:[（(]({0})[）)][.．、]?|({0})[.．、:：)）])"
_OPENING_LABEL = re.compile(rf"\s*(?:{_LABEL.format('[A-Ja-j]')}|([A-J])\s)[ \t]*")


def take_letter(line: Marked) -> tuple[int | None, Marked]:
    """The index of the letter that opens the line, if one does, and the rest of the line."""
    label = _OPENING_LABEL.match(line.text)
    return (
        (LETTERS.index(label[label.lastindex or 0].upper()), line[label.end() :]) if label else (None, line)
    )


def next_letter(lines: list[Marked]) -> int:
    """The index of the first letter that opens one of the lines; past the last letter if none does."""
    found = (take_letter(line)[0] for line in lines[: len(LETTERS)])
    return next((index for index in found if index is not None), len(LETTERS))


def cut_at(line: Marked, letters: str) -> Iterator[Marked]:
    """The options on a line, where these are the letters that are due."""
    for letter in letters:
        label = re.search(rf"(?<![A-Za-z])(?<![A-Z][.．、]){_LABEL.format(letter)}", line.text)
        if not label:
            break
        yield line[: label.start()].strip()
        line = line[label.end() :].strip()
    yield line
