"""What an import gives back: drafts that a teacher looks over, and the parts that were left out."""

from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from quiz.problems.forms import Form, draft_form, parse_shape
from quiz.problems.labels import CIRCLED, LETTERS
from recommender.problems import BLANK, MAX_TEXT_LENGTH, ProblemError

from .limits import MAX_EXPLANATION_LENGTH
from .marked import PICTURE

MAX_SOURCE_LENGTH = 6000

Idioms = Set[str]
# The index of the right choice or, where idioms are written in, the accepted ones for each blank.
Answer = int | list[list[str]] | None


@dataclass(frozen=True)
class Doubt:
    cause: str
    message: str
    # A draft with a blocking doubt is not a whole problem yet.
    blocking: bool = False
    # For a sentence with several idioms: its index, and those idioms.
    sentence: int | None = None
    idioms: Sequence[str] = ()


@dataclass
class Draft:
    where: str
    # The JSON of one of `quiz.problems.forms`, possibly with a fault that `doubts` names.
    content: dict[str, Any]
    answer: Answer = None
    explanation: str = ""
    # Doubts about how the source was read. An edit settles them.
    reading_doubts: list[Doubt] = field(default_factory=list)
    # The question as it stood in the file, and where its key came from, in words for the teacher.
    source: str = ""
    key_source: str = ""

    @property
    def form(self) -> Form:
        return draft_form(self.content)

    @property
    def doubts(self) -> list[Doubt]:
        doubts = [*self.faults, *self.reading_doubts]
        if self.answer is None and not any(doubt.cause.startswith("key_") for doubt in doubts):
            doubts.append(Doubt("key_missing", _("No key was found.")))
        return doubts

    @property
    def key_doubts(self) -> list[Doubt]:
        """They stay for as long as the key does, whatever else is changed."""
        return [d for d in self.reading_doubts if d.cause.startswith("key_") and self.answer is not None]

    @property
    def faults(self) -> list[Doubt]:
        faults = _cloze_faults(self.content) if "text" in self.content else []
        faults += _coherence_faults(self.content) if "sentences" in self.content else []
        if len(self.explanation) > MAX_EXPLANATION_LENGTH:
            message = _("The explanation is longer than %(limit)d characters.")
            faults.append(Doubt("too_long", message % {"limit": MAX_EXPLANATION_LENGTH}, True))
        if not faults:
            try:
                parse_shape(self.content)
            except ProblemError as error:
                faults.append(
                    Doubt("shape", _("This is not a whole problem: %(why)s.") % {"why": error}, True)
                )
        return faults

    def to_json(self) -> dict[str, Any]:
        data = {**self.content, "answer": self.answer}
        if self.explanation:
            data["explanation"] = self.explanation
        doubts = [{"cause": d.cause, "message": d.message, "blocking": d.blocking} for d in self.doubts]
        return data | {
            "where": self.where,
            "source": self.source,
            "key_source": self.key_source,
            "doubts": doubts,
        }


@dataclass(frozen=True)
class Skipped:
    where: str
    why: str
    excerpt: str = ""
    # Its whole text and what the file says of its answer, for a teacher who takes it in.
    source: str = ""
    key: str = ""
    key_source: str = ""
    explanation: str = ""
    # Why the list that its key came from is in doubt.
    key_doubt: str = ""


@dataclass
class Reading:
    drafts: list[Draft] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    title: str = ""

    def add(self, outcome: Draft | Skipped) -> None:
        if isinstance(outcome, Draft):
            self.drafts.append(outcome)
        else:
            self.skipped.append(outcome)

    def to_json(self) -> dict[str, Any]:
        return {
            "problems": [draft.to_json() for draft in self.drafts],
            "skipped": [asdict(skipped) for skipped in self.skipped],
        }


class NotAProblem(Exception):
    """The question is of a kind that we do not take; the message says why."""


def excerpt(text: str) -> str:
    start = " ".join(text[:200].replace(PICTURE, "").split())
    return start if len(start) <= 40 else start[:40] + "…"


def bounded(source: str) -> str:
    source = source.replace(PICTURE, "").strip()
    return source if len(source) <= MAX_SOURCE_LENGTH else source[: MAX_SOURCE_LENGTH - 1] + "…"


def _cloze_faults(content: dict[str, Any]) -> list[Doubt]:
    blanks = content["text"].count(BLANK)
    widths = [len(option) if isinstance(option, list) else 1 for option in content.get("options", [])]
    if len(content["text"]) > MAX_TEXT_LENGTH:
        message = _("The text is longer than %(limit)d characters. Shorten it.")
        return [Doubt("too_long", message % {"limit": MAX_TEXT_LENGTH}, True)]
    if not blanks:
        return [Doubt("no_blank", _("No blank was found. Type ____ where the idiom goes."), True)]
    if len(set(widths)) > 1:
        message = _("The options have different numbers of words (%(counts)s). Put a space between words.")
        return [Doubt("uneven_options", message % {"counts": ", ".join(map(str, widths))}, True)]
    if widths and widths[0] != blanks:
        message = _(
            "Blanks in the text: %(blanks)d. Words in each option: %(words)d. "
            "Type ____ where a blank is missing, or remove what is extra."
        )
        return [Doubt("blank_count", message % {"blanks": blanks, "words": widths[0]}, True)]
    return []


def _coherence_faults(content: dict[str, Any]) -> list[Doubt]:
    labels = CIRCLED if content.get("options") else LETTERS
    message = _("Sentence %(label)s: say which idiom in it is tested.")
    return [
        Doubt("no_idiom", message % {"label": label}, True)
        for label, sentence in zip(labels, content["sentences"], strict=False)
        if not sentence["idiom"] or sentence["idiom"] not in sentence["text"]
    ]
