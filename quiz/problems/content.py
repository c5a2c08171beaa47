"""The bundled problems: their files, and the rows that they become."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from quiz.idioms.content import IdiomContent
from quiz.idioms.content_files import Bilingual, ContentError, Record, Text, read_records
from quiz.idioms.models import Level
from quiz.problems.models import Problem, shuffled
from recommender.problems import ProblemError

Three = Annotated[list[Text], Field(min_length=3, max_length=3)]
STORED_FIELDS = (
    *("content", "key", "explanation", "explanation_en", "level", "misuse_kind", "is_retired"),
    *("random_distractors", "also_accepted", "kind", "idiom"),
)


class ClozeItem(Record):
    text: Text
    answer: Text
    confusable: Three
    random: list[Text] = []
    also: list[Text]


class Passage(Bilingual):
    text: Text
    answer: list[Text]
    distractors: Annotated[list[list[Text]], Field(min_length=3, max_length=3)]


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


def read_problem_content() -> ProblemContent:
    return ProblemContent(
        clozes=read_records("cloze/*.toml", ClozeItem),
        passages=read_records("passages.toml", Passage),
        groups=read_records("coherence.toml", SentenceGroup),
    )


def problem_records(content: ProblemContent, idioms: IdiomContent) -> dict[str, dict[str, Any]]:
    """Fields of `Problem` by slug."""
    records = {}
    items: Mapping[str, Record] = {**content.clozes, **content.passages, **content.groups}
    if len(items) != len(content.clozes) + len(content.passages) + len(content.groups):
        raise ContentError("two kinds of problem share an id")
    for slug, item in items.items():
        try:
            problem = _problem(slug, item, idioms)
            problem.derive()
        except ProblemError as error:
            raise ContentError(f"{slug}: {error}") from error
        records[slug] = {field: getattr(problem, field) for field in STORED_FIELDS}
    return records


def _problem(slug: str, item: Record, idioms: IdiomContent) -> Problem:
    if isinstance(item, ClozeItem):
        options = shuffled([item.answer, *item.confusable], seed=slug)
        entry = idioms.entries.get(item.answer)
        return Problem(
            content={"text": item.text, "options": options},
            key=options.index(item.answer),
            level=entry.level if entry else None,
            random_distractors=item.random,
            also_accepted=item.also,
        )
    if isinstance(item, Passage):
        options = shuffled([item.answer, *item.distractors], seed=slug)
        return Problem(
            content={"text": item.text, "options": options},
            key=options.index(item.answer),
            level=Level.EXAM,
            explanation=item.zh,
            explanation_en=item.en,
        )
    assert isinstance(item, SentenceGroup)
    return _coherence_problem(item, idioms)


def _coherence_problem(group: SentenceGroup, idioms: IdiomContent) -> Problem:
    if unknown := [idiom for idiom in group.idioms if idiom not in idioms.misuses]:
        raise ProblemError(f"{unknown[0]} has no right and wrong sentence")
    misuses = [idioms.misuses[idiom] for idiom in group.idioms]
    sentences = [
        {"text": misuse.wrong if index in group.wrong else misuse.right, "idiom": idiom}
        for index, (idiom, misuse) in enumerate(zip(group.idioms, misuses, strict=True))
    ]
    asked = [i for i in range(len(sentences)) if (i in group.wrong) == (group.ask == "wrong")]
    choices = group.options or [[index] for index in range(len(sentences))]
    if choices.count(asked) != 1:
        raise ProblemError("exactly one choice must hold the sentences that are asked for")
    kinds = {misuse.kind for index, misuse in enumerate(misuses) if index in group.wrong}
    return Problem(
        content={"sentences": sentences, "ask": group.ask}
        | ({"options": group.options} if group.options else {}),
        key=choices.index(asked),
        level=Level.EXAM,
        misuse_kind=kinds.pop() if len(kinds) == 1 else "",
    )
