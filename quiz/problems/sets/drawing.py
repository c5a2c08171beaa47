"""Drawing a set from the bank."""

from collections.abc import Sequence

from quiz.idioms.queries import usual_spellings
from quiz.problems.models import Kind, Problem

from .changes import copy_of


def draw(count: int, kind: str, level: int | None, idioms: Sequence[str]) -> tuple[list[Problem], list[str]]:
    """Unsaved copies of bank problems, no two on one idiom, and the listed idioms that the bank lacks."""
    pool = Problem.objects.bank()
    if kind:
        pool = pool.filter(kind=Kind.CLOZE if kind == Kind.WRITTEN else kind)
    usual = usual_spellings(idioms)
    if idioms:
        pool = pool.filter(idiom__in=[usual.get(idiom, idiom) for idiom in idioms])
    elif level:
        pool = pool.filter(level=level)
    by_idiom = dict(pool.order_by("?").values_list("idiom", "pk"))
    chosen = list(by_idiom.values())[: len(idioms) or count]
    found = Problem.objects.in_bulk(chosen)
    problems = [_written_in(found[pk]) if kind == Kind.WRITTEN else copy_of(found[pk]) for pk in chosen]
    return problems, [idiom for idiom in idioms if usual.get(idiom, idiom) not in by_idiom]


def _written_in(cloze: Problem) -> Problem:
    copy = copy_of(cloze)
    shape, copy.key = cloze.without_options()
    copy.content = shape.to_json()
    return copy
