"""What is shown once a question is answered: the key, the system's reasoning and the difference."""

from dataclasses import dataclass, field
from typing import Any

from quiz.idioms.display import in_reader_script
from quiz.idioms.models import Idiom
from quiz.idioms.queries import entries_for
from quiz.problems.asking import CIRCLED, choice_text, letter, option_text, prompt
from quiz.problems.keys import Choice, Key, comparable, is_accepted, is_correct
from quiz.problems.models import Prediction, chosen_idioms
from quiz.problems.segments import Segment, segments, strongest_words
from recommender.problems import Cloze, Coherence
from recommender.problems import Problem as Shape

SUGGESTIONS_SHOWN = 4
# An idiom that the dictionary lacks stays a string.
Entry = Idiom | str
Entries = dict[str, Idiom]


@dataclass
class Row:
    """An option, one of the system's suggestions, or a sentence of a coherence problem."""

    label: str
    text: str
    entries: list[Entry] = field(default_factory=list)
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


@dataclass
class Contrast:
    """A blank's key beside what was put there instead."""

    key: Entry
    mine: Entry
    difference: dict[str, str] | None
    # For a near miss, each typed character and whether it is right.
    characters: list[tuple[str, bool]]


@dataclass
class Feedback:
    prompt: str
    answered: bool
    correct: bool
    system_correct: bool
    key_text: str
    system_text: str
    model_version: str
    key_entries: list[Entry]
    options: list[Row] = field(default_factory=list)
    sentences: list[Row] = field(default_factory=list)
    contrasts: list[Contrast] = field(default_factory=list)
    also_accepted: list[Entry] = field(default_factory=list)

    @property
    def first_shown(self) -> Row | None:
        return next((row for row in self.options if row.is_key), self.options[0] if self.options else None)


def build_feedback(shape: Shape, key: Key, choice: Choice | None, prediction: Prediction) -> Feedback:
    """`choice` is None where there is no answer to show, as on a projector."""
    details = prediction.details
    keyed = chosen_idioms(shape, key)
    mine = [] if choice is None else chosen_idioms(shape, choice)
    others = [] if isinstance(key, int) else [idiom for accepted in key for idiom in accepted[1:]]
    suggested = [s["idiom"] for blank in details["top"] for s in blank[:SUGGESTIONS_SHOWN]]
    entries = entries_for([*shape.idioms, *keyed, *map(comparable, mine), *others, *suggested])
    feedback = Feedback(
        prompt=prompt(shape),
        answered=choice is not None,
        correct=is_correct(key, choice),
        system_correct=is_correct(key, prediction.choice),
        key_text=choice_text(shape, key if isinstance(key, int) else keyed),
        system_text=choice_text(shape, prediction.choice),
        model_version=prediction.model_version,
        key_entries=[entries.get(idiom, idiom) for idiom in keyed],
        also_accepted=[entries.get(idiom, idiom) for idiom in others],
    )
    if isinstance(shape, Coherence):
        assert isinstance(key, int)
        feedback.sentences = _sentence_rows(shape, key, details, entries)
        feedback.options = [Row(letter(i), option_text(shape, i)) for i in range(len(shape.options))]
    elif isinstance(key, int):
        feedback.options = _option_rows(shape, details, entries)
        pairs = zip(keyed, mine, strict=False)
        feedback.contrasts = [_contrast(k, m, entries, typed=False) for k, m in pairs if k != m]
    else:
        feedback.options = _suggestion_rows(shape, key, details, entries)
        blanks = zip(key, mine, strict=False)
        feedback.contrasts = [
            _contrast(k[0], m, entries, True) for k, m in blanks if m and not is_accepted(k, m)
        ]
    if shape.choice_count:
        for index, row in enumerate(feedback.options or feedback.sentences):
            row.probability = details["probabilities"][index]
            row.is_key, row.is_mine, row.is_system = index == key, index == choice, index == prediction.choice
    return feedback


def _option_rows(shape: Cloze, details: dict[str, Any], entries: Entries) -> list[Row]:
    return [
        Row(
            letter(index),
            option_text(shape, index),
            [entries.get(idiom, idiom) for idiom in option],
            segments=segments(shape.text, attention, fills=option),
            strongest=strongest_words(shape.text, attention),
        )
        for index, (option, attention) in enumerate(zip(shape.options, details["attention"], strict=True))
    ]


def _suggestion_rows(
    shape: Cloze, key: list[list[str]], details: dict[str, Any], entries: Entries
) -> list[Row]:
    rows = []
    attentions = iter(details["attention"])
    for blank, suggestions in enumerate(details["top"]):
        for rank, (suggestion, attention) in enumerate(zip(suggestions, attentions, strict=False)):
            if rank >= max(1, SUGGESTIONS_SHOWN // shape.blanks):
                continue
            idiom = suggestion["idiom"]
            row = Row(
                str(rank + 1) if shape.blanks == 1 else CIRCLED[blank],
                idiom,
                [entries.get(idiom, idiom)],
                suggestion["probability"],
                is_key=is_accepted(key[blank], idiom),
                is_system=rank == 0,
                segments=segments(shape.text, attention, fills=[""] * blank + [idiom]),
                strongest=strongest_words(shape.text, attention),
            )
            rows.append(row)
    if shape.blanks > 1 or not any(row.is_key for row in rows):
        # The sentence is first shown as it should read, not with a wrong suggestion in it.
        keyed = [accepted[0] for accepted in key]
        named = [entries.get(idiom, idiom) for idiom in keyed]
        rows.insert(
            0, Row("✓", "　".join(keyed), named, is_key=True, segments=segments(shape.text, fills=keyed))
        )
    return rows


def _sentence_rows(shape: Coherence, key: int, details: dict[str, Any], entries: Entries) -> list[Row]:
    rows = []
    for index, (sentence, attention) in enumerate(zip(shape.sentences, details["attention"], strict=True)):
        entry = entries.get(sentence.idiom)
        row = Row(
            CIRCLED[index] if shape.options else letter(index),
            sentence.idiom,
            [entry or sentence.idiom],
            segments=segments(sentence.text, attention, idiom=sentence.idiom),
            strongest=strongest_words(sentence.text, attention),
            fit=details["fits"][index],
            is_misused=(index in shape.choices[key]) == (shape.ask == "wrong"),
            misuse=entry if entry and entry.wrong_sentence == sentence.text else None,
        )
        rows.append(row)
    return rows


def _contrast(key: str, mine: str, entries: Entries, typed: bool) -> Contrast:
    written = comparable(mine) if typed else mine
    notes = [
        note
        for one, other in ((key, written), (written, key))
        if one in entries
        for note in entries[one].synonyms
        if note["idiom"] == other
    ]
    characters = []
    if typed and len(mine) == len(written) == len(key):
        right = [a == b for a, b in zip(written, key, strict=True)]
        if 2 * sum(right) >= len(key):
            characters = list(zip(in_reader_script(mine), right, strict=False))
    return Contrast(
        entries.get(key, key), entries.get(written, mine), notes[0] if notes else None, characters
    )
