"""Reads the paragraph styles of our own Word files, which a teacher may have typed or pasted over."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from quiz.problems.labels import LETTERS

from .lettering import cut_at, next_letter, take_letter
from .marked import Line, Marked
from .normalise import draw_blanks

TEXT_STYLE, OPTION_STYLE = "Question Text", "Question Option"

# Text that is pasted into our file takes on the style around it, so the style alone is not enough.
_NOT_TEXT = re.compile(r"\d+[.．、]\s*(?:下列|依次)|[A-J][.．、][^_]*$")
_NOT_AN_OPTION = re.compile(
    r"\s*(?:\d+\s*[.．、](?!\d)|[【\[]?(?:参考|正确)?(?:答案|解析|详解)|[一二三四五六七八九十]+、)"
)


class Paragraph(NamedTuple):
    content: Marked
    style: str
    number: int


def lines_of(paragraphs: list[Paragraph]) -> Iterator[Line]:
    for style, group in groupby(paragraphs, lambda paragraph: paragraph.style):
        rest = list(group)
        if style == OPTION_STYLE:
            options, rest = _options(rest)
            yield from options
        for content, _style, number in rest:
            if style == "Title" and number == paragraphs[0].number:
                yield Line(draw_blanks(content), number, "title")
            elif style == TEXT_STYLE and not _NOT_TEXT.match(content.text):
                yield Line(draw_blanks(content), number, "text")
            else:
                yield from (Line(draw_blanks(line), number) for line in content.lines())


def _options(paragraphs: list[Paragraph]) -> tuple[list[Line], list[Paragraph]]:
    """One lettered line for each option, and the paragraphs after them that are something else."""
    options: list[tuple[Marked, int]] = []
    taken = 0
    for content, _style, number in paragraphs:
        index, content = take_letter(content)
        next_index = next_letter([following.content for following in paragraphs[taken + 1 : taken + 11]])
        is_out_of_turn = index is not None and index < len(options)
        if (
            is_out_of_turn
            or len(options) == len(LETTERS)
            or (index is None and _NOT_AN_OPTION.match(content.text))
        ):
            break
        taken += 1
        if index is not None:
            # A missing letter keeps its place, or the key would point at the wrong option.
            options += [(Marked(), number)] * (index - len(options))
        elif next_index <= len(options):
            if not options or next_index < len(options):
                return [], paragraphs  # pasted questions
            options[-1] = (options[-1][0] + content, options[-1][1])
            continue
        options += [(text, number) for text in cut_at(content, LETTERS[len(options) + 1 : next_index])]
    lines = [
        Line(Marked.of(f"{letter}．") + draw_blanks(text), number, "option")
        for letter, (text, number) in zip(LETTERS, options, strict=False)
    ]
    return lines, paragraphs[taken:]
