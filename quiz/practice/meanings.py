"""A question made from the dictionary, for an idiom that no problem of the bank tests."""

import re

from quiz.idioms.models import Idiom, Level
from quiz.problems.models import Problem, shuffled
from recommender.problems import BLANK

RIVALS = 3
_GLOSS = re.compile("(?:^|(?<=[。；]))([^。；：，]{1,5})：[^。；]*[。；]")
_OTHER_SPELLING = re.compile("(?:^|(?<=[。；]))(?:[亦也又]作|义?同|参?见|犹言?)“[^”]*”(?:。|$)")


def meaning_question(idiom: Idiom, among: list[Idiom]) -> Problem:
    """Not saved."""
    definition = _without_giveaways(idiom)
    for other in among:
        definition = definition.replace(other.text, "……")
    options = shuffled([other.text for other in among], seed=idiom.text)
    content = {"question": f"哪个成语的意思是：{definition[:300]}", "options": options}
    problem = Problem(content=content, key=options.index(idiom.text))
    if not problem.form.tested_idioms(problem.key):
        # An option of two clauses is not taken for an idiom, so the answer would not move its review.
        text = f"{definition[:300]}{BLANK}"
        problem = Problem(content={"text": text, "task": "meaning"}, key=[[idiom.text]])
    problem.derive()
    return problem


def meaning_questions(idioms: list[Idiom]) -> list[Problem]:
    return [meaning_question(idiom, among) for idiom, among in zip(idioms, with_rivals(idioms), strict=True)]


def with_rivals(idioms: list[Idiom]) -> list[list[Idiom]]:
    """Each among core idioms that neither its entry nor theirs names as a near-synonym."""
    core = Idiom.objects.filter(level=Level.INTERMEDIATE).only("text", "synonyms").order_by("text")
    pool = list(core) if idioms else []
    return [[idiom, *_unrelated(idiom, pool)] for idiom in idioms]


def _without_giveaways(idiom: Idiom) -> str:
    """Its definition without the notes that quote it: `黄粱：小米。` and `同“油干灯草尽”。`"""
    definition = _OTHER_SPELLING.sub("", idiom.definition) or idiom.definition
    return _GLOSS.sub(lambda m: "" if set(m[1]) & set(idiom.text) else m[0], definition) or definition


def _unrelated(idiom: Idiom, pool: list[Idiom]) -> list[Idiom]:
    near = _kin(idiom)
    return [other for other in shuffled(pool, seed=idiom.text) if near.isdisjoint(_kin(other))][:RIVALS]


def _kin(idiom: Idiom) -> set[str]:
    return {idiom.text, *(synonym["idiom"] for synonym in idiom.synonyms)}
