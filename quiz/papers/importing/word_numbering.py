"""Word's automatic list labels, which a file stores as rules and not as text."""

import re
from collections import defaultdict

from lxml.etree import _Element as Element

from quiz.problems.labels import CIRCLED

from .word_xml import qn, value

__all__ = ["Numbering", "value"]

_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_CHINESE = "一二三四五六七八九十"
_SYMBOLS = {
    "upperLetter": _ALPHABET,
    "lowerLetter": _ALPHABET.lower(),
    "decimalEnclosedCircle": CIRCLED,
    "decimalEnclosedCircleChinese": CIRCLED,
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽",
    "chineseCounting": _CHINESE,
    "chineseCountingThousand": _CHINESE,
    "japaneseCounting": _CHINESE,
    "taiwaneseCounting": _CHINESE,
    "taiwaneseCountingThousand": _CHINESE,
    "ideographDigital": _CHINESE,
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}


class Numbering:
    def __init__(self, definitions: Element | None) -> None:
        self._levels: dict[str, dict[int, Element]] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counters: dict[str, dict[int, int]] = {}
        if definitions is None:
            return
        abstract = {a.get(qn("w:abstractNumId")): a for a in definitions.findall(qn("w:abstractNum"))}
        # A list in a list style leaves its levels to the definition of that style.
        of_style = {value(definition, "w:styleLink"): name for name, definition in abstract.items()}
        # Lists made from one abstract definition go on counting from each other.
        shared: dict[str | None, dict[int, int]] = defaultdict(dict)
        for numbering in definitions.findall(qn("w:num")):
            list_id, abstract_id = numbering.get(qn("w:numId"), ""), value(numbering, "w:abstractNumId")
            if abstract_id not in abstract:
                continue
            if style := value(abstract[abstract_id], "w:numStyleLink"):
                abstract_id = of_style.get(style, abstract_id)
            levels = [*abstract[abstract_id].iter(qn("w:lvl")), *numbering.iter(qn("w:lvl"))]
            self._levels[list_id] = {int(level.get(qn("w:ilvl"), 0)): level for level in levels}
            self._counters[list_id] = shared[abstract_id]
            for override in numbering.findall(qn("w:lvlOverride")):
                if start := value(override, "w:startOverride"):
                    self._restarts[list_id, int(override.get(qn("w:ilvl"), 0))] = int(start)

    def depth_of(self, list_id: str, style_ids: list[str | None]) -> int:
        """A style need not name its level, since the level names the style."""
        depths = {value(level, "w:pStyle"): depth for depth, level in self._levels.get(list_id, {}).items()}
        return next((depths[style_id] for style_id in style_ids if style_id in depths), 0)

    def next_label(self, list_id: str, depth: int) -> str:
        levels = self._levels.get(list_id, {})
        if depth not in levels or value(levels[depth], "w:numFmt") in ("bullet", "none"):
            return ""
        counters = self._counters[list_id]
        following = counters[depth] + 1 if depth in counters else int(value(levels[depth], "w:start") or 1)
        counters[depth] = self._restarts.pop((list_id, depth), following)
        for deeper in [level for level in counters if level > depth]:
            del counters[deeper]

        def counter(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            count = counters.get(level, 1)
            symbols = _SYMBOLS.get(value(levels.get(level), "w:numFmt") or "", "")
            return symbols[count - 1] if 0 < count <= len(symbols) else str(count)

        label = re.sub(r"%(\d)", counter, (value(levels[depth], "w:lvlText") or "")[:30])
        return label + ("．" if label.isascii() and label.isalnum() else " ")
