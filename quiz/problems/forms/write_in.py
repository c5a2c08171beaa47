"""A text with blanks and no options. The key lists the accepted idioms of each blank."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from quiz.problems.keys import Choice, Key, comparable, is_accepted, plain_characters
from quiz.problems.labels import CIRCLED
from quiz.problems.rows import Facts, Feedback, Row
from quiz.problems.segments import segments, strongest_words
from recommender.problems import MAX_IDIOM_LENGTH

from .blanks import BlanksForm, note_on

MAX_TYPED_LENGTH = 60
SUGGESTIONS_SHOWN = 4


class WriteInForm(BlanksForm):
    template = "write_in"
    longest_reply = MAX_TYPED_LENGTH

    @staticmethod
    def claims(data: Mapping[str, Any]) -> bool:
        return "text" in data and data.get("options") in (None, [])

    @property
    def kind(self) -> str:
        return "written"

    @property
    def prompt(self) -> str:
        return _("Write in an idiom that fits.")

    @property
    def stem(self) -> str:
        return "请在横线处填入恰当的成语。"

    @property
    def send_label(self) -> str:
        return pgettext("verb", "Answer")

    def read_choice(self, data: QueryDict) -> Choice:
        typed = [text.strip() for text in data.getlist("typed")]
        if len(typed) != self.shape.blanks:
            raise ValidationError(_("Write an idiom for each blank."))
        if any(len(text) > MAX_TYPED_LENGTH for text in typed):
            message = _("An answer has at most %(limit)d characters.")
            raise ValidationError(message % {"limit": MAX_TYPED_LENGTH})
        if "give_up" in data:
            return [""] * self.shape.blanks
        written = [plain_characters(text) for text in typed]
        # One of several blanks may be left empty.
        if not any(typed) or any(text and word.isascii() for text, word in zip(typed, written, strict=True)):
            raise ValidationError(_("Write the idiom in Chinese characters."))
        return written

    def key_fits(self, key: object) -> bool:
        return (
            isinstance(key, list)
            and len(key) == self.shape.blanks
            and all(isinstance(accepted, list) and accepted for accepted in key)
            and all(isinstance(i, str) and 0 < len(i) <= MAX_IDIOM_LENGTH for blank in key for i in blank)
        )

    def marks(self, key: Key, choice: Choice) -> list[bool]:
        blanks = zip_longest(_accepted(key), self.chosen_idioms(choice), fillvalue="")
        return [bool(typed) and is_accepted(list(accepted), typed) for accepted, typed in blanks]

    def agree(self, choice: Choice, other: Choice) -> bool:
        return all(self.marks([[idiom] for idiom in self.chosen_idioms(other)], choice))

    def uses(self, key: Key, choice: Choice) -> Iterable[tuple[str, bool]]:
        return zip(self.tested_idioms(key), self.marks(key, choice), strict=True)

    def words_to_look_up(self, key: Key, choice: Choice, details: Mapping[str, Any]) -> list[str]:
        suggested = [s["idiom"] for blank in details["top"] for s in blank[:SUGGESTIONS_SHOWN]]
        accepted = [idiom for blank in _accepted(key) for idiom in blank]
        return [*accepted, *map(comparable, self.chosen_idioms(choice)), *suggested]

    def explain(self, feedback: Feedback, facts: Facts) -> None:
        keyed, mine = self.chosen_idioms(facts.key), self.chosen_idioms(facts.choice)
        key_row = Row(
            "✓",
            "　".join(keyed),
            [facts.word(idiom) for idiom in keyed],
            is_key=True,
            segments=segments(self.shape.text, fills=keyed, clues=facts.clues),
            notes=[note_on(idiom, idiom, facts.reason(blank)) for blank, idiom in enumerate(keyed)],
        )
        feedback.options = list(self._suggestions(facts))
        # The sentence is first shown as it should read, not with a wrong suggestion in it.
        if self.numbers_blanks or all(row.text != keyed[0] for row in feedback.options):
            feedback.options.insert(0, key_row)
        feedback.accepted_by_blank = [
            (CIRCLED[blank] if self.numbers_blanks else "", [facts.word(idiom) for idiom in accepted[1:]])
            for blank, accepted in enumerate(_accepted(facts.key))
            if accepted[1:]
        ]
        feedback.also_accepted = [word for _label, words in feedback.accepted_by_blank for word in words]
        if any(mine) and not self.agree(mine, keyed) and (self.numbers_blanks or feedback.correct):
            feedback.typed = mine
        feedback.contrasts = [
            self.contrast(blank, keyed[blank], typed, facts)
            for blank, typed in enumerate(mine)
            if typed and not feedback.marks[blank]
        ]

    def _suggestions(self, facts: Facts) -> Iterator[Row]:
        text, attentions = self.shape.text, iter(facts.details["attention"])
        shown = max(1, SUGGESTIONS_SHOWN // self.shape.blanks)
        for blank, suggestions in enumerate(facts.details["top"]):
            accepted = _accepted(facts.key)[blank]
            ranked = list(zip(suggestions, attentions, strict=False))
            for rank, (suggestion, attention) in enumerate(ranked[:shown]):
                idiom = suggestion["idiom"]
                yield Row(
                    CIRCLED[blank] if self.numbers_blanks else str(rank + 1),
                    idiom,
                    [facts.word(idiom)],
                    suggestion["probability"],
                    is_key=is_accepted(accepted, idiom),
                    is_system=rank == 0,
                    segments=segments(text, attention, fills=[""] * blank + [idiom], clues=facts.clues),
                    strongest=strongest_words(text, attention),
                    notes=[] if self.numbers_blanks else [note_on(idiom, accepted[0], facts.reason(blank))],
                )


def _accepted(key: Key) -> list[list[str]]:
    return cast(list[list[str]], key)
