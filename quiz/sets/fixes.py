"""The corrections that take one click, so that most doubts need no editor."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from quiz.papers.importing import Doubt, Draft
from recommender.problems import BLANK


@dataclass(frozen=True)
class Fix:
    # What the button sends.
    name: str
    label: str
    apply: Callable[[Draft], None]


def fixes_for(draft: Draft, doubt: Doubt) -> list[Fix]:
    if doubt.sentence is not None:
        return [_test_idiom(doubt, doubt.sentence, idiom) for idiom in doubt.idioms]
    if doubt.cause == "ask_unclear":
        return [_ask(doubt, "correct", _("The correct use")), _ask(doubt, "wrong", _("The wrong use"))]
    if doubt.cause == "blank_count":
        options = draft.content["options"]
        has_spare_words = isinstance(options[0], list) and len(options[0]) > draft.content["text"].count(
            BLANK
        )
        return [_drop_column(options, column) for column in range(len(options[0]))] if has_spare_words else []
    if doubt in draft.reading_doubts and (draft.answer is not None or not doubt.cause.startswith("key_")):
        return [Fix(f"accept-{doubt.cause}", _("It is fine"), lambda d: d.reading_doubts.remove(doubt))]
    return []


def fixed(draft: Draft, name: str) -> Draft:
    """The draft after the named fix; unchanged if that no longer applies, as after a second click."""
    offered = [fix for doubt in draft.doubts for fix in fixes_for(draft, doubt)]
    draft = deepcopy(draft)
    if fix := next((fix for fix in offered if fix.name == name), None):
        fix.apply(draft)
    return draft


def with_key(draft: Draft, choice: str) -> Draft:
    if not (choice.isascii() and choice.isdigit() and len(choice) < 3 and draft.form.key_fits(int(choice))):
        return draft
    doubts = [doubt for doubt in draft.reading_doubts if not doubt.cause.startswith("key_")]
    source = draft.key_source if draft.answer == int(choice) else _("Set by you")
    return replace(draft, answer=int(choice), reading_doubts=doubts, key_source=source)


def _test_idiom(doubt: Doubt, sentence: int, idiom: str) -> Fix:
    def apply(draft: Draft) -> None:
        draft.content["sentences"][sentence]["idiom"] = idiom
        draft.reading_doubts.remove(doubt)

    return Fix(f"idiom-{sentence}-{idiom}", idiom, apply)


def _ask(doubt: Doubt, ask: str, label: str) -> Fix:
    def apply(draft: Draft) -> None:
        draft.content["ask"] = ask
        draft.reading_doubts.remove(doubt)

    return Fix(f"ask-{ask}", label, apply)


def _drop_column(options: list[list[str]], column: int) -> Fix:
    def apply(draft: Draft) -> None:
        kept = [option[:column] + option[column + 1 :] for option in options]
        draft.content["options"] = [option[0] if len(option) == 1 else option for option in kept]

    words = "/".join(dict.fromkeys(option[column] for option in options))
    return Fix(f"drop-{column}-of-{len(options[0])}", _("Remove %(words)s") % {"words": words}, apply)
