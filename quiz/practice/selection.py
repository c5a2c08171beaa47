"""Choosing the problems of a round."""

import random
from collections.abc import Iterable
from datetime import datetime

from django.db.models import Max

from quiz.accounts.models import User
from quiz.idioms.models import Idiom, Level
from quiz.practice.models import Mode, Round, Source
from quiz.practice.review import due_memories
from quiz.problems.models import Kind, Problem

ROUND_LENGTH = 10
KINDS = {
    Mode.CONFUSABLE: Kind.CLOZE,
    Mode.RANDOM: Kind.CLOZE,
    Mode.TYPED: Kind.CLOZE,
    Mode.PASSAGE: Kind.PASSAGE,
    Mode.COHERENCE: Kind.COHERENCE,
    Mode.COMBINATION: Kind.COMBINATION,
}
MOVE_UP_AT, MOVE_DOWN_BELOW = 0.8, 0.5

# A problem's id and the idioms that it tests.
Candidate = tuple[int, list[str]]


def choose_problems(round_: Round) -> list[Problem]:
    if round_.source == Source.REVIEW:
        ids = _review_ids(round_.learner, round_.started_at)
    else:
        ids = _distinct(_freshest_first(round_.learner, _candidates(round_)))
    problems = Problem.objects.in_bulk(ids)
    return [problems[pk] for pk in ids]


def suited_level(learner: User, mode: str) -> int:
    """The level of the last answers in this mode, one up if they went well and one down if badly."""
    answers = learner.answers.filter(mode=mode, level__isnull=False, step__round__source=Source.BANK)
    recent = list(answers.order_by("-pk").values_list("level", "correct")[:ROUND_LENGTH])
    level = (recent[0][0] if recent else None) or Level.BEGINNER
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
            idioms = idioms.filter(pk__in=round_.learner.memories.filter(in_list=True).values("idiom"))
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
    return [(p.pk, p.form.tested_idioms(p.key)) for p in problems.only("content", "key")]


def _freshest_first(learner: User, candidates: list[Candidate]) -> list[Candidate]:
    """Unseen problems in random order, those on unseen idioms first; then the longest unseen."""
    last_answer = dict(learner.answers.values_list("problem").annotate(Max("pk")))
    met = {idiom for pk, idioms in candidates if pk in last_answer for idiom in idioms}
    shuffled = random.sample(candidates, len(candidates))
    return sorted(shuffled, key=lambda c: (last_answer.get(c[0], 0), not met.isdisjoint(c[1])))


def _distinct(candidates: Iterable[Candidate]) -> list[int]:
    """A round's worth, with no idiom twice: its first feedback would give the second key away."""
    chosen: list[int] = []
    used: set[str] = set()
    for pk, idioms in candidates:
        if used.isdisjoint(idioms):
            chosen.append(pk)
            used.update(idioms)
        if len(chosen) == ROUND_LENGTH:
            break
    return chosen


def _review_ids(learner: User, now: datetime) -> list[int]:
    due = list(due_memories(learner, now).order_by("due").values_list("idiom__text", flat=True))
    wanted = set(due)
    pools = (_of_kind(kind) for kind in (Kind.CLOZE, Kind.COHERENCE, Kind.PASSAGE, Kind.COMBINATION))
    candidates = [c for pool in pools for c in pool if wanted.intersection(c[1])]
    best: dict[str, Candidate] = {}
    ordered = _freshest_first(learner, candidates)
    # A sentence of the idiom's own tests it better than a problem that it shares with others.
    for candidate in sorted(ordered, key=lambda c: len(c[1]) > 1):
        for idiom in candidate[1]:
            best.setdefault(idiom, candidate)
    return _distinct(best[idiom] for idiom in due if idiom in best)
