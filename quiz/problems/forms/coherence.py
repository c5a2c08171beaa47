"""Sentences that each use an idiom. One of them, or a group, is right or wrong."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from django.utils.translation import gettext as _

from quiz.idioms.models import MisuseKind
from quiz.problems.keys import Choice, Key
from quiz.problems.labels import CIRCLED, LETTERS
from quiz.problems.reasons import Reason
from quiz.problems.rows import Facts, Feedback, Note, Row
from quiz.problems.segments import segments, strongest_words
from recommender.problems import Coherence, Sentence

from .base import Form, Piece


class CoherenceForm(Form[Coherence]):
    template = "coherence"

    @staticmethod
    def claims(data: Mapping[str, Any]) -> bool:
        return "sentences" in data

    @staticmethod
    def unchecked(content: Mapping[str, Any]) -> Coherence:
        sentences = tuple(Sentence(**sentence) for sentence in content["sentences"])
        return Coherence(
            sentences, content.get("ask", "correct"), tuple(map(tuple, content.get("options", [])))
        )

    @property
    def kind(self) -> str:
        return "combination" if self.shape.options else "coherence"

    @property
    def prompt(self) -> str:
        if self.shape.options and self.shape.ask == "correct":
            return _("Which sentences all use their idiom correctly?")
        if self.shape.options:
            return _("Which sentences all use their idiom wrongly?")
        if self.shape.ask == "correct":
            return _("Which sentence uses its idiom correctly?")
        return _("Which sentence uses its idiom wrongly?")

    @property
    def stem(self) -> str:
        judgement = ("全都" if self.shape.options else "") + (
            "正确" if self.shape.ask == "correct" else "不正确"
        )
        return f"下列各句中加点成语的使用，{judgement}的一项是（　　）"

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.shape.sentences]

    @property
    def excerpt(self) -> str:
        return "、".join(self.shape.idioms)

    @property
    def sentences(self) -> list[Piece]:
        labels = CIRCLED if self.shape.options else LETTERS
        return [Piece(label, s.text, s.idiom) for label, s in zip(labels, self.shape.sentences, strict=False)]

    @property
    def body(self) -> list[Piece]:
        return self.sentences if self.shape.options else []

    @property
    def options(self) -> list[Piece]:
        return super().options if self.shape.options else self.sentences

    def option_text(self, index: int) -> str:
        if self.shape.options:
            return "".join(CIRCLED[sentence : sentence + 1] for sentence in self.shape.options[index])
        return self.shape.sentences[index].idiom

    def reordered(self, order: Sequence[int]) -> Coherence:
        if self.shape.options:
            return super().reordered(order)
        return replace(self.shape, sentences=tuple(self.shape.sentences[index] for index in order))

    def option_idioms(self, index: int) -> list[str]:
        return [self.shape.sentences[sentence].idiom for sentence in self.shape.choices[index]]

    def tested_idioms(self, key: Key) -> list[str]:
        return self.shape.idioms

    def uses(self, key: Key, choice: Choice) -> Iterable[tuple[str, bool]]:
        misjudged = self._misjudged(key, choice)
        return ((s.idiom, index not in misjudged) for index, s in enumerate(self.shape.sentences))

    def traps(self, key: Key, choice: Choice, reasons: Sequence[Reason]) -> list[str]:
        kinds = [reasons[index].get("misuse") for index in self._misjudged(key, choice) if reasons]
        return [str(MisuseKind(kind).label) for kind in kinds if kind]

    def explain(self, feedback: Feedback, facts: Facts) -> None:
        keyed = self.shape.choices[cast(int, facts.key)]
        for index, piece in enumerate(self.sentences):
            entry, attention = facts.dictionary.get(piece.idiom), facts.details["attention"][index]
            row = Row(
                piece.label,
                piece.idiom,
                [facts.word(piece.idiom)],
                segments=segments(piece.text, attention, piece.idiom, clues=facts.clues[index : index + 1]),
                strongest=strongest_words(piece.text, attention),
                fit=facts.details["fits"][index],
                is_misused=(index in keyed) == (self.shape.ask == "wrong"),
                misuse=entry if entry and entry.wrong_sentence == piece.text else None,
            )
            row.notes = [_note(row, facts.reason(index))]
            feedback.sentences.append(row)
        if self.shape.options:
            feedback.options = [Row(piece.label, piece.text) for piece in self.options]
        feedback.misjudged = [feedback.sentences[index] for index in self._misjudged(facts.key, facts.choice)]

    def _misjudged(self, key: Key, choice: Choice) -> list[int]:
        """The sentences that were chosen wrongly, and then those that should have been chosen."""
        if not isinstance(choice, int):
            return []
        keyed, chosen = set(self.shape.choices[cast(int, key)]), set(self.shape.choices[choice])
        return [*sorted(chosen - keyed), *sorted(keyed - chosen)]


def _note(row: Row, reason: Reason | None) -> Note | None:
    if reason:
        kind = str(MisuseKind(reason["misuse"]).label) if "misuse" in reason else ""
        return Note(reason["zh"], reason["en"], not row.is_misused, kind)
    if row.misuse and row.is_misused:
        return Note(row.misuse.misuse, row.misuse.misuse_en, False, row.misuse.get_misuse_kind_display())
    return None
