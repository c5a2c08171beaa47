"""A text with blanks, and options that fill all of them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from quiz.problems.keys import Choice, Key
from quiz.problems.labels import letter
from quiz.problems.reasons import Reason, Trap
from quiz.problems.rows import Facts, Feedback, Row
from quiz.problems.segments import segments, strongest_words

from .blanks import BlanksForm, note_on

# From this length a text with one blank is an exam passage too.
SHORTEST_PASSAGE = 80


class ClozeForm(BlanksForm):
    template = "cloze"
    options_are_words = True

    @staticmethod
    def claims(data: Mapping[str, Any]) -> bool:
        return "text" in data

    @property
    def kind(self) -> str:
        return "passage" if self.numbers_blanks or len(self.shape.text) >= SHORTEST_PASSAGE else "cloze"

    @property
    def prompt(self) -> str:
        return _("Which idioms fit the blanks?") if self.numbers_blanks else _("Which idiom fits the blank?")

    @property
    def stem(self) -> str:
        return f"{'依次' if self.numbers_blanks else ''}填入横线处的词语，最恰当的一项是（　　）"

    def uses(self, key: Key, choice: Choice) -> Iterable[tuple[str, bool]]:
        pairs = zip(self.chosen_idioms(key), self.chosen_idioms(choice), strict=True)
        return ((keyed, keyed == mine) for keyed, mine in pairs)

    def traps(self, key: Key, choice: Choice, reasons: Sequence[Reason]) -> list[str]:
        pairs = zip(reasons, self.chosen_idioms(choice), strict=False)
        rivals = [reason.get("rivals", {}).get(word) for reason, word in pairs]
        return [str(Trap(rival["trap"]).label) for rival in rivals if rival]

    def explain(self, feedback: Feedback, facts: Facts) -> None:
        text, keyed = self.shape.text, self.chosen_idioms(facts.key)
        for index, option in enumerate(self.shape.options):
            attention = facts.details["attention"][index]
            row = Row(
                letter(index),
                self.option_text(index),
                [facts.word(word) for word in option],
                segments=segments(text, attention, fills=option, clues=facts.clues),
                strongest=strongest_words(text, attention),
                notes=[note_on(word, keyed[blank], facts.reason(blank)) for blank, word in enumerate(option)],
            )
            feedback.options.append(row)
        pairs = enumerate(zip(keyed, self.chosen_idioms(facts.choice), strict=False))
        contrasts = [self.contrast(blank, key, mine, facts) for blank, (key, mine) in pairs if key != mine]
        feedback.contrasts = [pair for pair in contrasts if not (pair.why_not and pair.why_not.is_right)]
