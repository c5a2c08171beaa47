"""A short round that finds the level at which a newcomer should start."""

from quiz.accounts.models import User
from quiz.idioms.models import Level
from quiz.practice.models import Answer, Source

QUESTIONS_PER_LEVEL = 3
QUESTIONS = QUESTIONS_PER_LEVEL * len(Level)
CHANCE = 1 / 4


def level_for(right: int) -> Level:
    """The one after the levels that the learner knows, once lucky guesses are taken off."""
    known = (right - CHANCE * QUESTIONS) / (1 - CHANCE) / QUESTIONS_PER_LEVEL
    return Level(min(max(1 + round(known), Level.BEGINNER), Level.EXAM))


def placed_level(learner: User) -> Level | None:
    """By the learner's last placement round, if they finished it."""
    last = learner.rounds.filter(source=Source.PLACEMENT).order_by("pk").last()
    marks = list(Answer.objects.filter(step__round=last).values_list("correct", flat=True)) if last else []
    return level_for(sum(marks)) if len(marks) == QUESTIONS else None
