"""What the forms with blanks in a text have in common."""

from collections.abc import Mapping
from typing import Any

from quiz.idioms.display import in_reader_script
from quiz.problems.keys import comparable
from quiz.problems.labels import CIRCLED
from quiz.problems.reasons import Reason, Trap
from quiz.problems.rows import Contrast, Facts, Note
from recommender.problems import Cloze

from .base import Form


class BlanksForm(Form[Cloze]):
    @staticmethod
    def unchecked(content: Mapping[str, Any]) -> Cloze:
        options = content.get("options", [])
        return Cloze(content["text"], tuple(tuple(o) if isinstance(o, list) else (o,) for o in options))

    @property
    def texts(self) -> list[str]:
        return [self.shape.text]

    @property
    def numbers_blanks(self) -> bool:
        return self.shape.blanks > 1

    def option_idioms(self, index: int) -> list[str]:
        return list(self.shape.options[index])

    def option_text(self, index: int) -> str:
        return "　".join(self.shape.options[index])

    def contrast(self, blank: int, key: str, mine: str, facts: Facts) -> Contrast:
        is_typed, reason = not self.shape.options, facts.reason(blank)
        written = comparable(mine) if is_typed else mine
        return Contrast(
            key=facts.word(key),
            mine=facts.dictionary.get(written, mine),
            difference=_difference(key, written, facts),
            characters=_near_miss(key, mine) if is_typed else [],
            label=CIRCLED[blank] if self.numbers_blanks else "",
            clue=self.shape.text[slice(*reason["clue"])] if reason else "",
            why=note_on(key, key, reason),
            why_not=note_on(written, key, reason),
        )


def note_on(word: str, key: str, reason: Reason | None) -> Note | None:
    if reason and word == key:
        return Note(reason["zh"], reason["en"], is_right=True)
    if reason and word in reason.get("fits", []):
        return Note("", "", is_right=True)
    if reason and (rival := reason.get("rivals", {}).get(word)):
        return Note(rival["zh"], rival["en"], is_right=False, kind=str(Trap(rival["trap"]).label))
    return None


def _difference(one: str, other: str, facts: Facts) -> dict[str, str] | None:
    """What either idiom's entry says of the other."""
    notes = (
        note
        for headword, synonym in ((one, other), (other, one))
        if headword in facts.dictionary
        for note in facts.dictionary[headword].synonyms
        if note["idiom"] == synonym
    )
    return next(notes, None)


def _near_miss(key: str, typed: str) -> list[tuple[str, bool]]:
    written = comparable(typed)
    if not len(typed) == len(written) == len(key):
        return []
    right = [a == b for a, b in zip(written, key, strict=True)]
    return list(zip(in_reader_script(typed), right, strict=False)) if 2 * sum(right) >= len(key) else []
