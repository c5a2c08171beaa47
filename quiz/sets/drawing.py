"""Drawing a set from the bank."""

from collections.abc import Sequence

from quiz.accounts.models import User
from quiz.idioms.queries import usual_spellings
from quiz.problems.models import Kind, Problem, ProblemSet
from quiz.system.consultations import is_withheld

from .changes import copy_of


def stock() -> set[tuple[str, int | None]]:
    """The kinds and levels that can be drawn together."""
    pairs = set(Problem.objects.bank().order_by().values_list("kind", "level").distinct())
    return pairs | {(Kind.WRITTEN.value, level) for kind, level in pairs if kind == Kind.CLOZE}


def draw(
    user: User,
    count: int,
    kind: str,
    level: int | None,
    idioms: Sequence[str],
    into: ProblemSet | None = None,
) -> tuple[list[Problem], list[str]]:
    """Unsaved copies of bank problems, no two on one idiom, and the listed idioms that the bank lacks.

    None has the text of a problem that is already in the set that they go `into`.
    """
    present = {tuple(problem.form.texts) for problem in into.problems.all()} if into else set()
    pool = Problem.objects.bank()
    if kind:
        # A one-blank cloze can be set without its options.
        pool = pool.filter(kind__in=[kind, Kind.CLOZE] if kind == Kind.WRITTEN else [kind])
    usual = usual_spellings(idioms)
    if idioms:
        pool = pool.filter(idiom__in=[usual.get(idiom, idiom) for idiom in idioms])
    elif level:
        pool = pool.filter(level=level)
    by_idiom: dict[str, Problem] = {}
    for problem in pool.order_by("?"):
        if len(by_idiom) == (len(idioms) or count):
            break
        is_new = problem.idiom not in by_idiom and tuple(problem.form.texts) not in present
        if is_new and not is_withheld(user, problem.shape):
            loses_options = kind == Kind.WRITTEN and problem.kind == Kind.CLOZE
            by_idiom[problem.idiom] = _written_in(problem) if loses_options else copy_of(problem)
    return list(by_idiom.values()), [idiom for idiom in idioms if usual.get(idiom, idiom) not in by_idiom]


def _written_in(cloze: Problem) -> Problem:
    copy = copy_of(cloze)
    shape, copy.key = cloze.without_options()
    copy.content = shape.to_json()
    return copy
