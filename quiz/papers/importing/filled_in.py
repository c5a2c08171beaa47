"""A teacher's copy has the answers in place: 守株待（兔）, or a tick on the right option."""

import re

from quiz.problems.labels import LETTERS

from .blanks import DRAWN_GAP
from .drafts import Idioms
from .marked import UNDERLINED, Marked
from .normalise import HAN

_FILLED = re.compile(rf"[（(] *([{HAN}]{{1,8}}) *[）)]|_+ *([{HAN}]{{1,8}}) *_+|——([{HAN}]{{4,8}})(?m:$)")
_WORD = re.compile(rf"(?:{_FILLED.pattern}|[{HAN}])+")
_KEY_MARK = re.compile(r"\s*(?:[（(【\[]\s*(?:正确答案|答案|[√✓✔])\s*[）)】\]]|[√✓✔])\s*$")


def without_marked_key(options: list[Marked]) -> tuple[list[Marked], str]:
    """The options, and the letters of those that are marked as right."""
    marks = [_KEY_MARK.search(option.text, max(1, len(option) - 20)) for option in options]
    letters = "".join(letter for letter, mark in zip(LETTERS, marks, strict=False) if mark)
    return [o[: mark.start()] if mark else o for o, mark in zip(options, marks, strict=True)], letters


def emptied(text: Marked, idioms: Idioms, asks_to_fill: bool) -> tuple[Marked, str]:
    """The text with gaps for the answers that stand in it, and those answers."""
    fills = [_fill(match) for match in _FILLED.finditer(text.text)]
    words = [_FILLED.sub(_fill, match[0]) for match in _WORD.finditer(text.text)] if fills else []
    completes = all(len(fill) < 3 for fill in fills) and len(fills) >= len(words)
    completes = completes and sum(word in idioms for word in words) * 2 > len(words)
    names_idioms = asks_to_fill and sum(fill in idioms for fill in fills) * 2 > len(fills)
    if DRAWN_GAP.search(_FILLED.sub("", text.text)):
        return text, ""  # a worked example beside real gaps
    if completes or names_idioms:
        return text.sub(_FILLED, "（  ）"), "；".join(fills)
    last = list(_FILLED.finditer(text.text))[-1] if asks_to_fill and fills else None
    if last and fills[-1] in idioms and not text.text[last.end() :].strip("。 "):
        # The earlier brackets belong to the definition: 形容（说话）连续不断。（滔滔不绝）
        return text[: last.start()] + Marked.of("____"), fills[-1]
    spans = text.spans(UNDERLINED) if asks_to_fill and "_" not in text.text else []
    fills = [text.text[start:end].strip() for start, end in spans]
    if not fills or not all(fill in idioms for fill in fills):
        return text, ""
    for start, end in reversed(spans):
        text = text[:start] + Marked.of("____") + text[end:]
    return text, "；".join(fills)


def _fill(match: re.Match[str]) -> str:
    return match[match.lastindex or 0]
