"""Joins a page's characters into phrases, with the blanks, underlines and dots that are drawn beside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from recommender.problems import BLANK

from .marked import DOTTED, PICTURE, UNDERLINED, Marked
from .normalise import HAN
from .pdf_glyphs import Box, Drawing, Glyph

# Many fonts name a character such as 一 or 心 by the radical that looks the same.
_HAN = re.compile(f"[{HAN}\u2e80-\u2fdf\uf900-\ufad9]")
_DOTS = set("．.·•﹒●・\u0323")
_PINYIN = re.compile("[a-zāáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜüɑɡ ]+")
# Distances are in ems: the width of a Chinese character.
_SAME_ROW = 0.4
_SPACE = 0.45
_PHRASE_GAP = 0.85
_WIDEST_BLANK = 20


@dataclass(frozen=True, slots=True)
class Phrase:
    """Characters on one line with no wide gap between them."""

    content: Marked
    left: float
    right: float
    baseline: float
    size: float
    # Of its first character; -1 for a blank alone.
    order: int


Placed = TypeVar("Placed", Glyph, Phrase)


def rows_of(items: Sequence[Placed]) -> list[list[Placed]]:
    """From the top down, and each from the left."""
    rows: list[list[Placed]] = []
    for item in sorted(items, key=lambda item: -item.baseline):
        if rows and rows[-1][0].baseline - item.baseline < _SAME_ROW * min(item.size, rows[-1][0].size):
            rows[-1].append(item)
        else:
            rows.append([item])
    return [sorted(row, key=lambda item: item.left) for row in rows]


def overhang(text: str) -> float:
    """The empty half of a closing punctuation mark, which may reach out of its column."""
    return 0.5 if text[-1] in "，。、．；：？！）》」』】" else 0


def phrases_on(page: Drawing) -> list[Phrase]:
    rows = [_without_overprint(row) for row in rows_of(_without_dots(page))]
    for rule in _underlines(page):
        # The lines of other columns may pass at about the same height.
        if over := [row for row in rows if _stands_on(row, rule)]:
            _underline(min(over, key=lambda row: _distance(_nearest(row, rule), rule)), rule)
    phrases = [phrase for row in rows for phrase in _phrases(sorted(row, key=lambda glyph: glyph.left))]
    return [phrase for phrase in phrases if not _is_pinyin_guide(phrase, phrases)]


def _without_dots(page: Drawing) -> list[Glyph]:
    """Turn the dots under characters into marks. Word draws them as characters, and others as shapes."""
    rows = rows_of([glyph for glyph in page.glyphs if _HAN.match(glyph.text)])

    def mark_above(x: float, y: float) -> bool:
        near = (row for row in rows if 0 < row[0].baseline - y < 1.4 * row[0].size)
        for glyph in (glyph for row in near for glyph in row):
            if glyph.left <= x < glyph.right and 0.1 < (glyph.baseline - y) / glyph.size < 0.8:
                glyph.mark |= DOTTED
                return True
        return False

    for dot in page.dots:
        mark_above((dot.left + dot.right) / 2, (dot.bottom + dot.top) / 2)
    return [g for g in page.glyphs if not (g.text in _DOTS and mark_above(g.left + g.size / 6, g.baseline))]


def _without_overprint(row: list[Glyph]) -> list[Glyph]:
    """A font without a bold face is made bold by printing it several times."""
    return row[:1] + [b for a, b in pairwise(row) if a.text != b.text or b.left - a.left > b.size / 10]


def _underlines(page: Drawing) -> list[Box]:
    """The rules across the page, joined where they touch, other than the borders of tables."""
    rules: list[Box] = []
    for rule in sorted(page.across, key=lambda rule: (round(rule.top), rule.left)):
        if rules and round(rules[-1].top) == round(rule.top) and rule.left < rules[-1].right + 1:
            rules[-1] = rules[-1]._replace(right=max(rule.right, rules[-1].right))
        else:
            rules.append(rule)
    return [rule for rule in rules if not any(_touch(rule, border) for border in page.upright)]


def _touch(a: Box, b: Box) -> bool:
    return a.left - 1 < b.right and b.left - 1 < a.right and a.bottom - 1 < b.top and b.bottom - 1 < a.top


def _distance(glyph: Glyph, rule: Box) -> float:
    return max(0, rule.left - glyph.right, glyph.left - rule.right)


def _nearest(row: list[Glyph], rule: Box) -> Glyph:
    return min(row, key=lambda glyph: min(abs(glyph.right - rule.left), abs(glyph.left - rule.right)))


def _stands_on(row: list[Glyph], rule: Box) -> bool:
    if not -1 < (row[0].baseline - rule.top) / row[0].size < 1:
        return False
    nearest = _nearest(row, rule)
    return -0.15 < (nearest.baseline - rule.top) / nearest.size < 0.45


def _underline(row: list[Glyph], rule: Box) -> None:
    """Mark the characters over a rule, and put a blank wherever there is nothing over it."""
    nearest = _nearest(row, rule)
    size = nearest.size
    covered = [g for g in row if rule.left < (g.left + g.right) / 2 < rule.right]
    over = [glyph for glyph in covered if glyph.text.strip()]
    edges = [rule.left, *(edge for glyph in over for edge in (glyph.left, glyph.right)), rule.right]
    gaps = [
        (left, right)
        for left, right in zip(edges[::2], edges[1::2], strict=True)
        if right - left > 0.7 * size
    ]
    if any(right - left > _WIDEST_BLANK * size for left, right in gaps):
        return
    for glyph in covered:
        glyph.mark |= UNDERLINED
    row[:] = [glyph for glyph in row if glyph.text.strip() or not glyph.mark & UNDERLINED]
    row += [Glyph(BLANK, left, right, nearest.baseline, size, -1) for left, right in gaps]
    row.sort(key=lambda glyph: glyph.left)


def _phrases(row: list[Glyph]) -> Iterator[Phrase]:
    glyphs: list[Glyph] = []
    parts: list[Marked] = []
    has_space = False
    for glyph in row:
        if not glyph.text.strip():
            has_space = True
            continue
        gap = (glyph.left - glyphs[-1].right) / glyph.size if glyphs else 0
        if glyphs and gap + overhang(glyphs[-1].text) > _PHRASE_GAP:
            yield _phrase(glyphs, parts)
            glyphs, parts = [], []
        elif glyphs and gap > (0.1 if has_space else _SPACE):
            parts.append(Marked.of(" "))
        glyphs.append(glyph)
        parts.append(Marked.of(glyph.text, glyph.mark))
        has_space = False
    if glyphs:
        yield _phrase(glyphs, parts)


def _phrase(glyphs: list[Glyph], parts: list[Marked]) -> Phrase:
    typical = next((glyph for glyph in glyphs if glyph.text not in (BLANK, PICTURE)), glyphs[0])
    left, right = glyphs[0].left, glyphs[-1].right
    return Phrase(Marked.join(parts), left, right, typical.baseline, typical.size, typical.order)


def _is_pinyin_guide(phrase: Phrase, phrases: list[Phrase]) -> bool:
    return bool(_PINYIN.fullmatch(phrase.content.text)) and any(
        phrase.size < 0.75 * below.size
        and 0 < phrase.baseline - below.baseline < 1.6 * below.size
        and below.left < phrase.right
        and phrase.left < below.right
        for below in phrases
    )
