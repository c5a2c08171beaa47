"""A run of a paper's lines that belong together, and whether the next line can continue it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from .blanks import DRAWN_GAP
from .marked import Line, Marked
from .normalise import SENTENCE_END
from .numbering import NUMBER, SUBTITLE
from .options import labels, opening_label, option_labels
from .stems import looks_like_stem


@dataclass
class Block:
    kind: Literal["question", "text", "heading", "answers"]
    lines: list[Line] = field(default_factory=list)
    # As the paper writes it: "17", or "17(2)" for a part.
    number: str = ""
    # Written in the brackets before the number.
    key: str = ""
    has_options: bool = False
    # Answers under a heading of their own, which go on past the headings of sections.
    is_appendix: bool = False

    @property
    def content(self) -> Marked:
        return Marked.join((line.content for line in self.lines), "\n")

    def ends_mid_sentence(self) -> bool:
        if self.kind == "answers" or self.has_options or not self.lines:
            return False
        if self.lines[-1].verbatim:
            return False
        previous = self.lines[-1].text.strip()
        return (
            len(previous) > 25 and not SENTENCE_END.search(previous[-12:]) and not looks_like_stem(previous)
        )

    def ends_in_options(self) -> bool:
        return any(label.index for label in labels(self.lines[-1].text)) and bool(
            option_labels("\n".join(line.text for line in self.lines[-12:] if not line.verbatim))
        )

    def list_goes_on(self, count: int) -> bool:
        """Whether `count` is the next number of a list within the block."""
        previous = self.lines[-1].text.strip() if len(self.lines) > 1 else ""
        item = NUMBER.match(previous)
        return count - 1 == int(item[item.lastindex or 0]) if item else count == 1 and previous.endswith("：")

    def options_go_on(self, text: str, ahead: Iterable[str]) -> bool:
        """Whether a line belongs to the options. `ahead` are the lines after it."""
        if opening_label(text):
            return opening_label(text) != "A"
        if looks_like_stem(text) or SUBTITLE.match(text):
            return False
        next_label = next(filter(None, map(opening_label, ahead)), None)
        if next_label and next_label != "A":
            return True
        content = "\n".join(line.text for line in self.lines[-60:])
        run = option_labels(content)
        if not run:
            return False
        first, last = content[run[0].end : run[1].start].strip(), content[run[-1].end :].strip()
        if (
            DRAWN_GAP.search(text)
            or "_" in text
            or (SENTENCE_END.search(last[-12:]) and not re.search("．.．$|[；;：:]$", last))
        ):
            return False
        if SENTENCE_END.search(first[-12:]) or len(first) > 30:
            return True
        length, usual = len("".join(last.split())), len("".join(first.split()))
        return length < usual and length + len("".join(text.split())) <= usual + 2
