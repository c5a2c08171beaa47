"""Choosing the problems of a round."""

import random
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import Any

from django.db.models import Max, QuerySet

from quiz.accounts.models import User
from quiz.idioms.comparing import named_idioms
from quiz.idioms.models import Idiom, Level
from quiz.practice.exams import PAPERS
from quiz.practice.goals import starting_level
from quiz.practice.meanings import meaning_question, meaning_questions
from quiz.practice.models import Exam, Mode, Round, Source
from quiz.practice.placement import QUESTIONS_PER_LEVEL
from quiz.practice.review import due_memories
from quiz.practice.study_lists import OWN, entries_in_order, study_lists
from quiz.problems.forms import draft_form
from quiz.problems.models import Kind, Problem, ProblemSet
from quiz.sets.queries import problems_in, visible_sets
from quiz.system.consultations import check_not_withheld

ROUND_LENGTH = 10
SET_ROUND_LENGTH = 20
KINDS = {
    Mode.CONFUSABLE: Kind.CLOZE,
    Mode.RANDOM: Kind.CLOZE,
    Mode.TYPED: Kind.CLOZE,
    Mode.PASSAGE: Kind.PASSAGE,
    Mode.WRITTEN: Kind.WRITTEN,
    Mode.COHERENCE: Kind.COHERENCE,
    Mode.COMBINATION: Kind.COMBINATION,
}
WITH_OPTIONS = (Mode.RANDOM, Mode.CONFUSABLE)
MOVE_UP_AT, MOVE_DOWN_BELOW = 0.8, 0.5

# A problem's id and the idioms that it tests.
Candidate = tuple[int, list[str]]


def choose_problems(round_: Round) -> list[Problem]:
    learner = round_.learner
    match round_.source:
        case Source.REVIEW:
            return _reviews(learner, round_.started_at)
        case Source.SET:
            return _from_set(learner, round_.problem_set)
        case Source.GROUP:
            return _drill(learner, named_idioms(round_.idioms)[0])
        case Source.LIST if round_.mode in WITH_OPTIONS and not (round_.level or round_.origin_kind):
            return _from_list(round_)
        case Source.PLACEMENT:
            return fetch_problems(_placement_ids(learner))
        case Source.MOCK:
            return fetch_problems(_mock_paper_ids(learner, Exam(round_.exam)))
    return fetch_problems(_distinct(_freshest_first(learner, _candidates(round_))))


def fetch_problems(ids: list[int]) -> list[Problem]:
    problems = Problem.objects.in_bulk(ids)
    return [problems[pk] for pk in ids]


def suited_level(learner: User, mode: str) -> int:
    """The level of the last answers in this mode, one up if they went well and one down if badly."""
    answers = learner.answers.filter(mode=mode, level__isnull=False, step__round__source=Source.BANK)
    recent = list(answers.order_by("-pk").values_list("level", "correct")[:ROUND_LENGTH])
    level = (recent[0][0] if recent else None) or starting_level(learner)
    results = [correct for answered_level, correct in recent if answered_level == level]
    if len(results) < ROUND_LENGTH / 2:
        return level
    share = sum(results) / len(results)
    return min(max(level + (share >= MOVE_UP_AT) - (share < MOVE_DOWN_BELOW), Level.BEGINNER), Level.EXAM)


def _candidates(round_: Round) -> list[Candidate]:
    kind = KINDS[Mode(round_.mode)]
    wanted = None
    if round_.source == Source.LIST or round_.origin_kind:
        idioms = Idiom.objects.all()
        if round_.source == Source.LIST:
            idioms = idioms.filter(text__in=_listed(round_))
        if round_.origin_kind:
            idioms = idioms.filter(origin_kind=round_.origin_kind)
        wanted = set(idioms.values_list("text", flat=True))
    # Only one-blank problems come in levels.
    level = round_.level if kind == Kind.CLOZE else None
    if kind == Kind.CLOZE and not level and wanted is None:
        level = suited_level(round_.learner, round_.mode)
    return [c for c in _of_kind(kind, level) if wanted is None or wanted.intersection(c[1])]


def _of_kind(kind: Kind, level: int | None = None) -> list[Candidate]:
    problems = Problem.objects.bank().filter(kind=kind, **({"level": level} if level else {}))
    if kind == Kind.CLOZE:
        return [(pk, [idiom]) for pk, idiom in problems.values_list("pk", "idiom")]
    return _tested(problems)


def _tested(problems: QuerySet[Problem]) -> list[Candidate]:
    rows: Any = problems.values_list("pk", "content", "key")
    return [(pk, draft_form(content).tested_idioms(key)) for pk, content, key in rows]


def _last_answers(learner: User) -> dict[int | None, int]:
    return dict(learner.answers.values_list("problem").annotate(Max("pk")))


def _freshest_first(learner: User, candidates: list[Candidate]) -> list[Candidate]:
    """Unseen problems in random order, those on unseen idioms first; then the longest unseen."""
    last_answer = _last_answers(learner)
    met = {idiom for pk, idioms in candidates if pk in last_answer for idiom in idioms}
    # Sorted first, so that a seed gives the same round on any database.
    shuffled = random.sample(sorted(candidates), len(candidates))
    return sorted(shuffled, key=lambda c: (last_answer.get(c[0], 0), not met.isdisjoint(c[1])))


def _distinct(
    candidates: Iterable[Candidate], count: int = ROUND_LENGTH, used: set[str] | None = None
) -> list[int]:
    """No idiom twice: its first feedback would give the second key away."""
    chosen: list[int] = []
    used = set() if used is None else used
    for pk, idioms in candidates:
        if used.isdisjoint(idioms):
            chosen.append(pk)
            used.update(idioms)
        if len(chosen) == count:
            break
    return chosen


def problem_for_each(
    learner: User, idioms: list[Idiom], also: Sequence[Candidate] = ()
) -> dict[Idiom, Problem]:
    """The freshest problem that tests each, or else a question on its meaning.

    An idiom is left out if the problem of an earlier one tests it too.
    """
    wanted = {idiom.text for idiom in idioms}
    clozes = Problem.objects.bank().filter(kind=Kind.CLOZE, idiom__in=wanted).values_list("pk", "idiom")
    candidates = [*((pk, [idiom]) for pk, idiom in clozes), *also]
    # A sentence of the idiom's own tests it better, and is found sooner, than a longer problem.
    if others := wanted.difference(*(tested for _, tested in candidates)):
        longer = _tested(Problem.objects.bank().filter(kind__in=KINDS.values()).exclude(kind=Kind.CLOZE))
        candidates += [c for c in longer if others.intersection(c[1])]
    ordered = sorted(_freshest_first(learner, candidates), key=lambda c: len(c[1]) > 1)
    ids: dict[Idiom, int | None] = {}
    used: set[str] = set()
    for idiom in idioms:
        if idiom.text not in used:
            ids[idiom] = next(iter(_distinct((c for c in ordered if idiom.text in c[1]), 1, used)), None)
            used.add(idiom.text)
    problems = Problem.objects.in_bulk(filter(None, ids.values()))
    meanings = iter(meaning_questions([idiom for idiom, pk in ids.items() if not pk]))
    return {idiom: problems[pk] if pk else next(meanings) for idiom, pk in ids.items()}


def _reviews(learner: User, now: datetime) -> list[Problem]:
    due = due_memories(learner, now).select_related("idiom").order_by("due")[:ROUND_LENGTH]
    # An idiom that was missed in a set may be asked as it was there.
    missed = learner.answers.filter(correct=False, step__round__source=Source.SET).values("problem")
    own = Problem.objects.filter(pk__in=missed, problem_set__in=practisable_sets(learner), key__isnull=False)
    return list(problem_for_each(learner, [memory.idiom for memory in due], _tested(own)).values())


def _from_list(round_: Round) -> list[Problem]:
    """Idioms that the learner has not met come first, and then those that are due soonest."""
    texts, now = _listed(round_), round_.started_at
    due = dict(round_.learner.memories.exclude(due=None).values_list("idiom__text", "due"))
    ordered = sorted(random.sample(texts, len(texts)), key=lambda text: (text in due, due.get(text) or now))
    return list(problem_for_each(round_.learner, entries_in_order(ordered[:ROUND_LENGTH])).values())


def _listed(round_: Round) -> list[str]:
    return study_lists(round_.learner)[round_.study_list or OWN].texts


def _placement_ids(learner: User) -> list[int]:
    """From easy to hard."""
    pools = (_freshest_first(learner, _of_kind(Kind.CLOZE, level)) for level in Level)
    return [pk for pool in pools for pk in _distinct(pool, QUESTIONS_PER_LEVEL)]


def practisable_sets(learner: User) -> QuerySet[ProblemSet]:
    """Sets are shared with those who may teach, and with nobody else."""
    return visible_sets(learner) if learner.may_teach and not learner.is_guest else ProblemSet.objects.none()


def _from_set(learner: User, problem_set: ProblemSet | None) -> list[Problem]:
    """In the set's order, going on where the last round stopped."""
    problems = (
        [problem for problem in problems_in(problem_set) if problem.key is not None] if problem_set else []
    )
    if problem_set and problem_set.owner_id != learner.pk:
        check_not_withheld(learner, [problem.shape for problem in problems])
    last_answer = _last_answers(learner)
    return sorted(problems, key=lambda problem: last_answer.get(problem.pk, 0))[:SET_ROUND_LENGTH]


def _drill(learner: User, idioms: list[Idiom]) -> list[Problem]:
    """The bank's problems on each idiom in turn, and a question on the meaning of any that has none."""
    pools = [_of_kind(kind) for kind in (Kind.CLOZE, Kind.PASSAGE, Kind.COHERENCE)]
    texts = {idiom.text for idiom in idioms}
    ordered = _freshest_first(learner, [c for pool in pools for c in pool if texts.intersection(c[1])])
    # First those that set the idioms against each other: elsewhere the only familiar option is the key.
    offered = {p.pk: texts.intersection(p.shape.idioms) for p in fetch_problems([pk for pk, _ in ordered])}
    ordered.sort(key=lambda c: len(offered[c[0]]) < 2)
    each = {idiom: [pk for pk, tested in ordered if idiom.text in tested] for idiom in idioms}
    meanings = [meaning_question(idiom, idioms) for idiom, ids in each.items() if not ids]
    in_turn = dict.fromkeys(pk for turn in zip_longest(*each.values()) for pk in turn if pk)
    problems = [*fetch_problems(list(in_turn)[: ROUND_LENGTH - len(meanings)]), *meanings]
    return random.sample(problems, len(problems))


def _mock_paper_ids(learner: User, exam: Exam) -> list[int]:
    used: set[str] = set()
    return [
        pk
        for part in PAPERS[exam].parts
        for pk in _distinct(_freshest_first(learner, _tested(part.problems())), part.count, used)
    ]
