"""Text that remembers which characters were dotted, underlined or bold."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

DOTTED, UNDERLINED, BOLD = 1, 2, 4
PICTURE = "\ufffc"
Role = Literal["", "title", "stem", "text", "option"]


@dataclass(frozen=True, slots=True)
class Marked:
    text: str = ""
    # One byte of flags for each character.
    marks: bytes = b""

    @classmethod
    def of(cls, text: str, mark: int = 0) -> "Marked":
        return cls(text, bytes([mark]) * len(text))

    @classmethod
    def join(cls, parts: Iterable["Marked"], separator: str = "") -> "Marked":
        parts = list(parts)
        return cls(separator.join(p.text for p in parts), bytes(len(separator)).join(p.marks for p in parts))

    def __getitem__(self, span: slice) -> "Marked":
        return Marked(self.text[span], self.marks[span])

    def __add__(self, other: "Marked") -> "Marked":
        return Marked(self.text + other.text, self.marks + other.marks)

    def __len__(self) -> int:
        return len(self.text)

    def strip(self, characters: str | None = None) -> "Marked":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self[start : len(self.text.rstrip(characters))]

    def lines(self) -> list["Marked"]:
        lines, start = [], 0
        for line in self.text.split("\n"):
            lines.append(self[start : start + len(line)])
            start += len(line) + 1
        return lines

    def sub(
        self, pattern: re.Pattern[str], replacement: "str | Callable[[re.Match[str]], Marked]"
    ) -> "Marked":
        parts, end = [], 0
        for match in pattern.finditer(self.text):
            new = Marked.of(replacement) if isinstance(replacement, str) else replacement(match)
            parts += [self[end : match.start()], new]
            end = match.end()
        return Marked.join([*parts, self[end:]]) if parts else self

    def bracketed(self) -> str:
        """The text, with 【】 around each word that is dotted or underlined."""
        text = self.text
        for start, end in reversed(self.spans(DOTTED | UNDERLINED) if any(self.marks) else []):
            if text[start:end].replace("，", "").isalpha():
                text = f"{text[:start]}【{text[start:end]}】{text[end:]}"
        return text

    def spans(self, mark: int) -> list[tuple[int, int]]:
        flags = bytes(bool(flag & mark) for flag in self.marks)
        return [match.span() for match in re.finditer(b"\x01+", flags)]


@dataclass(frozen=True, slots=True)
class Line:
    content: Marked
    number: int
    # Known from a paragraph's style in Word, whatever the line looks like.
    role: Role = ""

    @property
    def verbatim(self) -> bool:
        return bool(self.role)

    @property
    def text(self) -> str:
        return self.content.text
