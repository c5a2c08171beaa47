"""The two shapes of question that the models answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

BLANK = "____"
MAX_TEXT_LENGTH = 2000
MAX_IDIOM_LENGTH = 30
MAX_BLANKS = 10
MAX_OPTIONS = 10
MAX_SENTENCES = 10


class ProblemError(ValueError):
    """The data is not a problem; the message names the cause."""


@dataclass(frozen=True)
class Cloze:
    text: str
    # One idiom per blank in each option. No options means that the idiom is written in.
    options: tuple[tuple[str, ...], ...] = ()

    @property
    def blanks(self) -> int:
        return self.text.count(BLANK)

    @property
    def choice_count(self) -> int:
        return len(self.options)

    @property
    def idioms(self) -> list[str]:
        return list(dict.fromkeys(idiom for option in self.options for idiom in option))

    def to_json(self) -> dict[str, Any]:
        if not self.options:
            return {"text": self.text}
        return {"text": self.text, "options": [o[0] if len(o) == 1 else list(o) for o in self.options]}


@dataclass(frozen=True)
class Sentence:
    text: str
    idiom: str


@dataclass(frozen=True)
class Coherence:
    sentences: tuple[Sentence, ...]
    ask: Literal["correct", "wrong"] = "correct"
    # Sentence indexes in each option. No options means that one sentence is picked.
    options: tuple[tuple[int, ...], ...] = ()

    @property
    def choices(self) -> tuple[tuple[int, ...], ...]:
        return self.options or tuple((index,) for index in range(len(self.sentences)))

    @property
    def choice_count(self) -> int:
        return len(self.choices)

    @property
    def idioms(self) -> list[str]:
        return list(dict.fromkeys(sentence.idiom for sentence in self.sentences))

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            "sentences": [{"text": s.text, "idiom": s.idiom} for s in self.sentences],
            "ask": self.ask,
        }
        if self.options:
            data["options"] = [list(option) for option in self.options]
        return data


Problem = Cloze | Coherence


def parse_problem(data: object) -> Problem:
    """Read a problem from its JSON form. Other fields, the key among them, are left behind."""
    if not isinstance(data, Mapping):
        raise ProblemError("a problem must be a JSON object")
    if "sentences" in data:
        return _coherence(data)
    if "text" in data:
        return _cloze(data)
    raise ProblemError('a problem needs "text" (cloze) or "sentences" (coherence)')


def _cloze(data: Mapping[str, Any]) -> Cloze:
    text = checked_string(data["text"], '"text"', MAX_TEXT_LENGTH)
    blanks = text.count(BLANK)
    if not 1 <= blanks <= MAX_BLANKS:
        raise ProblemError(f'"text" needs 1 to {MAX_BLANKS} blanks written {BLANK}, and has {blanks}')
    options = []
    for index, option in enumerate(_options(data)):
        idioms = option if isinstance(option, list) else [option]
        if len(idioms) != blanks:
            raise ProblemError(f"option {index} has {len(idioms)} idioms for {blanks} blanks")
        options.append(tuple(checked_string(i, f"option {index}", MAX_IDIOM_LENGTH).strip() for i in idioms))
    return Cloze(text, tuple(options))


def _coherence(data: Mapping[str, Any]) -> Coherence:
    sentences = []
    for index, item in enumerate(checked_list(data["sentences"], '"sentences"', MAX_SENTENCES)):
        if not isinstance(item, Mapping):
            raise ProblemError(f'sentence {index} must be an object with "text" and "idiom"')
        text = checked_string(item.get("text"), f'"text" of sentence {index}', MAX_TEXT_LENGTH)
        idiom = checked_string(item.get("idiom"), f'"idiom" of sentence {index}', MAX_IDIOM_LENGTH).strip()
        if idiom not in text:
            raise ProblemError(f"sentence {index} does not contain its idiom {idiom}")
        sentences.append(Sentence(text, idiom))
    ask = data.get("ask", "correct")
    if ask not in ("correct", "wrong"):
        raise ProblemError('"ask" must be "correct" or "wrong"')
    options = []
    for index, option in enumerate(_options(data)):
        known = isinstance(option, list) and all(type(i) is int and 0 <= i < len(sentences) for i in option)
        if not known or not option or len(set(option)) != len(option):
            last = len(sentences) - 1
            raise ProblemError(f"option {index} must list different sentence indexes from 0 to {last}")
        options.append(tuple(option))
    return Coherence(tuple(sentences), ask, tuple(options))


def _options(data: Mapping[str, Any]) -> list[Any]:
    options = data.get("options")
    return [] if options in (None, []) else checked_list(options, '"options"', MAX_OPTIONS)


def checked_list(value: object, name: str, most: int) -> list[Any]:
    if not isinstance(value, list) or not 2 <= len(value) <= most:
        raise ProblemError(f"{name} must be a list of 2 to {most} items")
    return value


def checked_string(value: object, name: str, longest: int) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ProblemError(f"{name} must be a string that is not empty")
    if len(value) > longest:
        raise ProblemError(f"{name} has {len(value)} characters; the limit is {longest}")
    return value
