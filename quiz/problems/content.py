"""The bundled problems: their files, and the rows that they become."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from quiz.idioms.content import IdiomContent
from quiz.idioms.content_files import Bilingual, Clued, ContentError, Record, Text, read_files, read_records
from quiz.idioms.models import Level
from quiz.problems.labels import CIRCLED, LETTERS
from quiz.problems.models import Problem, shuffled
from quiz.problems.reasons import Reason, Rival, Trap
from recommender.problems import ProblemError

Three = Annotated[list[Text], Field(min_length=3, max_length=3)]
STORED_FIELDS = (
    *("content", "key", "explanation", "explanation_en", "reasons", "level", "misuse_kind", "is_retired"),
    *("random_distractors", "also_accepted", "kind", "idiom", "translation"),
)


class RivalNote(Bilingual):
    trap: Trap


class Blank(Clued):
    """`zh` and `en` say why the key fits."""

    rivals: dict[Text, RivalNote] = {}
    # Words that would do here too, in options that fail at another blank.
    fits: list[Text] = []


class ClozeItem(Blank):
    text: Text
    answer: Text
    confusable: Three
    random: list[Text] = []
    also: list[Text]


class Passage(Record):
    text: Text
    answer: list[Text]
    distractors: Annotated[list[list[Text]], Field(min_length=3, max_length=3)]
    blanks: list[Blank]


class OpenBlank(Blank):
    # The best idiom first.
    accepted: Annotated[list[Text], Field(min_length=1)]


class WriteIn(Record):
    text: Text
    blanks: list[OpenBlank]


class SentenceGroup(Record):
    """A coherence problem: the sentences are those of fixtures/misuse."""

    ask: Literal["correct", "wrong"]
    idioms: list[Text]
    # The indexes at which the wrong sentence stands.
    wrong: list[int]
    options: list[list[int]] = []


@dataclass(frozen=True)
class ProblemContent:
    clozes: dict[str, ClozeItem]
    passages: dict[str, Passage]
    groups: dict[str, SentenceGroup]
    write_ins: dict[str, WriteIn] = field(default_factory=dict)
    # The English of a cloze's sentence with its answer filled in, by the cloze's id.
    translations: dict[str, str] = field(default_factory=dict)


def read_problem_content() -> ProblemContent:
    return ProblemContent(
        clozes=read_records("cloze/*.toml", ClozeItem),
        passages=read_records("passages/*.toml", Passage),
        groups=read_records("coherence.toml", SentenceGroup),
        write_ins=read_records("write-in/*.toml", WriteIn),
        translations=_read_translations(),
    )


def _read_translations() -> dict[str, str]:
    translations = {}
    for name, table in read_files("translations.toml"):
        for slug, english in table.items():
            if not (isinstance(english, str) and english.strip()):
                raise ContentError(f"{name}: {slug}: the translation must be a text")
            translations[slug] = english.strip()
    return translations


def problem_records(content: ProblemContent, idioms: IdiomContent) -> dict[str, dict[str, Any]]:
    """Fields of `Problem` by slug."""
    builders: list[tuple[Mapping[str, Any], Any]] = [
        (content.clozes, _cloze),
        (content.passages, _passage),
        (content.groups, _coherence),
        (content.write_ins, _write_in),
    ]
    records = {}
    for items, build in builders:
        for slug, item in items.items():
            if slug in records:
                raise ContentError(f"{slug}: two kinds of problem share this id")
            try:
                problem = build(slug, item, idioms)
                problem.translation = content.translations.get(slug, "")
                problem.derive()
                if not problem.form.key_fits(problem.key):
                    raise ProblemError("the key does not match the blanks")
            except ProblemError as error:
                raise ContentError(f"{slug}: {error}") from error
            records[slug] = {name: getattr(problem, name) for name in STORED_FIELDS}
    return records


def _cloze(slug: str, item: ClozeItem, idioms: IdiomContent) -> Problem:
    options = shuffled([item.answer, *item.confusable], seed=slug)
    entry = idioms.entries.get(item.answer)
    return Problem(
        content={"text": item.text, "options": options},
        key=options.index(item.answer),
        level=entry.level if entry else None,
        random_distractors=item.random,
        also_accepted=item.also,
        **_explained_blanks(item.text, [item.answer], [item]),
    )


def _passage(slug: str, item: Passage, idioms: IdiomContent) -> Problem:
    options = shuffled([item.answer, *item.distractors], seed=slug)
    return Problem(
        content={"text": item.text, "options": [words[0] if len(words) == 1 else words for words in options]},
        key=options.index(item.answer),
        level=Level.EXAM,
        **_explained_blanks(item.text, item.answer, item.blanks),
    )


def _write_in(slug: str, item: WriteIn, idioms: IdiomContent) -> Problem:
    return Problem(
        content={"text": item.text},
        key=[blank.accepted for blank in item.blanks],
        level=Level.EXAM,
        **_explained_blanks(item.text, [blank.accepted[0] for blank in item.blanks], item.blanks),
    )


def _coherence(slug: str, group: SentenceGroup, idioms: IdiomContent) -> Problem:
    if unknown := [idiom for idiom in group.idioms if idiom not in idioms.misuses]:
        raise ProblemError(f"{unknown[0]} has no right and wrong sentence")
    sentences, reasons, lines = [], [], []
    for index, (label, idiom) in enumerate(
        zip(CIRCLED if group.options else LETTERS, group.idioms, strict=False)
    ):
        misuse, is_wrong = idioms.misuses[idiom], index in group.wrong
        use = misuse.asked.wrong if is_wrong else misuse.asked.right
        sentences.append({"text": use.text, "idiom": idiom})
        reasons.append(_reason(use.text, use) | ({"misuse": misuse.kind.value} if is_wrong else {}))
        lines.append(_line(f"{label} {'✗' if is_wrong else '✓'} {idiom}", use, use.clue))
    asked = [i for i in range(len(sentences)) if (i in group.wrong) == (group.ask == "wrong")]
    choices = group.options or [[index] for index in range(len(sentences))]
    if choices.count(asked) != 1:
        raise ProblemError("exactly one choice must hold the sentences that are asked for")
    kinds = {idioms.misuses[group.idioms[index]].kind for index in group.wrong}
    return Problem(
        content={"sentences": sentences, "ask": group.ask}
        | ({"options": group.options} if group.options else {}),
        key=choices.index(asked),
        level=Level.EXAM,
        misuse_kind=kinds.pop() if len(kinds) == 1 else "",
        **_explanation(reasons, lines),
    )


def _explained_blanks(text: str, keys: Sequence[str], blanks: Sequence[Blank]) -> dict[str, Any]:
    if len(keys) != len(blanks):
        raise ProblemError(f"it has {len(keys)} keys and explains {len(blanks)} blanks")
    reasons, lines = [], []
    for label, key, blank in zip(CIRCLED if len(keys) > 1 else [""], keys, blanks, strict=False):
        rivals = {
            word: Rival(trap=note.trap.value, zh=note.zh, en=note.en) for word, note in blank.rivals.items()
        }
        reasons.append(_reason(text, blank) | {"rivals": rivals, "fits": blank.fits})
        lines.append(_line(f"{label} ✓ {key}".strip(), blank, blank.clue))
        lines += [_line(f"✗ {word}", note) for word, note in blank.rivals.items()]
    return _explanation(reasons, lines)


def _reason(text: str, note: Clued) -> Reason:
    if text.count(note.clue) != 1:
        raise ProblemError(f"the clue {note.clue} must stand in the text exactly once")
    start = text.index(note.clue)
    return Reason(clue=[start, start + len(note.clue)], zh=note.zh, en=note.en)


def _line(heading: str, note: Bilingual, clue: str = "") -> tuple[str, str]:
    if clue:
        return f"{heading}（线索：“{clue}”）：{note.zh}", f"{heading} (clue: “{clue}”): {note.en}"
    return f"{heading}：{note.zh}", f"{heading}: {note.en}"


def _explanation(reasons: Sequence[Any], lines: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """In parts for the feedback page, and as running text for printing and export."""
    zh, en = ("\n".join(language) for language in zip(*lines, strict=True))
    return {"reasons": list(reasons), "explanation": zh, "explanation_en": en}
