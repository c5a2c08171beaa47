"""Keys, choices, and when a choice matches a key."""

import unicodedata
from collections.abc import Iterable

from quiz.compatibility.finder import names_moved_from
from quiz.idioms.queries import usual_spellings
from quiz.idioms.script import to_simplified, to_traditional

# An option's index; or, where idioms are written in, the accepted idioms of each blank.
Key = int | list[list[str]]
# An option's index, or the idiom written in each blank.
Choice = int | list[str]
# What is stored for a question that was left open, or that the system has no way to answer.
NO_CHOICE: Choice = []

__getattr__ = names_moved_from(__name__)


def is_correct(key: Key, choice: Choice | None) -> bool:
    if isinstance(key, int) or not isinstance(choice, list):
        return key == choice
    return len(key) == len(choice) and all(map(is_accepted, key, choice))


def is_accepted(accepted: list[str], typed: str) -> bool:
    """Whether `typed` is one of the idioms, in either script or as a variant spelling."""
    return bool(accepted_among(accepted, [typed]))


def accepted_among(accepted: list[str], typed: Iterable[str]) -> set[str]:
    """The typed texts that `is_accepted` accepts, found in one query at most."""
    # A teacher's own idiom may not convert back (著 is also a simplified character), so compare both ways.
    written = {text: {plain_characters(text), comparable(text)} for text in typed}
    forms = {comparable(idiom) for idiom in accepted}
    in_both_scripts = forms | {to_traditional(form) for form in forms}
    others = {text: spellings for text, spellings in written.items() if not spellings & in_both_scripts}
    usual = usual_spellings(forms.union(*others.values())) if others else {}
    wanted = {usual.get(form, form) for form in forms}
    wrong = {
        text for text, spellings in others.items() if wanted.isdisjoint(usual.get(s, s) for s in spellings)
    }
    return written.keys() - wrong


def standard_spellings(typed: Iterable[str]) -> dict[str, str]:
    """For each typed text, the one spelling under which it is counted with its other scripts and variants."""
    plain = {text: comparable(text) for text in typed}
    usual = usual_spellings(plain.values())
    return {text: usual.get(form, form) for text, form in plain.items()}


def is_given_up(choice: Choice | Key | None) -> bool:
    """Whether the learner said "I don't know", which leaves every blank empty."""
    return isinstance(choice, list) and choice != NO_CHOICE and not any(choice)


def plain_characters(text: str) -> str:
    """The text without spaces, punctuation or compatibility forms."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def comparable(text: str) -> str:
    return to_simplified(plain_characters(text))
