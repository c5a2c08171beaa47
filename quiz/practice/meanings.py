"""A question made from the dictionary, for an idiom that no problem of the bank tests."""

from quiz.idioms.models import Idiom
from quiz.problems.models import Problem, shuffled


def meaning_question(idiom: Idiom, among: list[Idiom]) -> Problem:
    """Not saved."""
    definition = idiom.definition
    for other in among:
        definition = definition.replace(other.text, "……")
    options = shuffled([other.text for other in among], seed=idiom.text)
    content = {"question": f"哪个成语的意思是：{definition[:300]}", "options": options}
    problem = Problem(content=content, key=options.index(idiom.text))
    problem.derive()
    return problem
