"""The parts of the feedback on one question. Each form of question fills them in its own way."""

from dataclasses import dataclass, field
from typing import Any

from quiz.idioms.models import MOST_COMPARED, Idiom
from quiz.problems.keys import Choice, Key
from quiz.problems.reasons import Reason
from quiz.problems.segments import Segment

# A word that the dictionary lacks stays a string.
Word = Idiom | str


@dataclass(frozen=True)
class Facts:
    """What feedback is made from."""

    key: Key
    choice: Choice
    # The fields of `recommender.interface.Prediction`.
    details: dict[str, Any]
    reasons: list[Reason]
    dictionary: dict[str, Idiom]

    def word(self, text: str) -> Word:
        return self.dictionary.get(text, text)

    def reason(self, index: int) -> Reason | None:
        return self.reasons[index] if self.reasons else None

    @property
    def clues(self) -> list[list[int]]:
        return [reason["clue"] for reason in self.reasons]


@dataclass(frozen=True)
class Note:
    """Why a word is right or wrong in its place."""

    zh: str
    en: str
    is_right: bool
    # The kind of trap or of misuse, in words.
    kind: str = ""


@dataclass
class Row:
    """An option, one of the system's suggestions, or a sentence of a coherence problem."""

    label: str
    text: str
    entries: list[Word] = field(default_factory=list)
    probability: float | None = None
    is_key: bool = False
    is_mine: bool = False
    is_system: bool = False
    segments: list[Segment] = field(default_factory=list)
    strongest: list[str] = field(default_factory=list)
    # For a sentence: the system's estimate that it is right, whether it is, and the entry that says why not.
    fit: float | None = None
    is_misused: bool = False
    misuse: Idiom | None = None
    # One for each of `entries`, where the problem has reasons.
    notes: list[Note | None] = field(default_factory=list)


@dataclass
class Contrast:
    """A blank's key beside what was put there instead."""

    key: Word
    mine: Word
    difference: dict[str, str] | None
    # For a near miss, each typed character and whether it is right.
    characters: list[tuple[str, bool]]
    # The blank's label, where there are several.
    label: str = ""
    clue: str = ""
    why: Note | None = None
    why_not: Note | None = None


@dataclass
class Feedback:
    prompt: str
    answered: bool
    correct: bool
    # None where the system has no way to answer.
    system_correct: bool | None
    key_text: str
    system_text: str
    model_version: str
    key_entries: list[Word]
    options: list[Row] = field(default_factory=list)
    sentences: list[Row] = field(default_factory=list)
    contrasts: list[Contrast] = field(default_factory=list)
    also_accepted: list[Word] = field(default_factory=list)
    # The `Form`, whose template shows the rows.
    form: Any = None
    is_explained: bool = False
    # For the learner and for the system, whether each separately marked part is right.
    marks: list[bool] = field(default_factory=list)
    system_marks: list[bool] = field(default_factory=list)
    # The sentences that the learner judged wrongly.
    misjudged: list[Row] = field(default_factory=list)
    # The text in English, with the key filled in.
    translation: str = ""
    is_given_up: bool = False
    # What the learner typed, blank by blank, where the key and the mistakes do not show all of it.
    typed: list[str] = field(default_factory=list)
    # `also_accepted`, with the label of each blank where there are several.
    accepted_by_blank: list[tuple[str, list[Word]]] = field(default_factory=list)

    @property
    def first_shown(self) -> Row | None:
        return next((row for row in self.options if row.is_key), self.options[0] if self.options else None)

    @property
    def confused(self) -> list[str]:
        """The idioms of the learner's mistakes, to be compared side by side."""
        pairs = [(pair.mine, pair.key) for pair in self.contrasts]
        known = [word for pair in pairs if all(isinstance(word, Idiom) for word in pair) for word in pair]
        return list(dict.fromkeys(map(str, known)))[:MOST_COMPARED]
