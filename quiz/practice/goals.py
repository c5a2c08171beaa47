"""Which list a learner's new idioms come from."""

import datetime

from django.db import transaction

from quiz.accounts.models import User
from quiz.idioms.models import Level
from quiz.practice.models import Goal, Plan
from quiz.practice.placement import placed_level
from quiz.practice.study_lists import StudyList, level_slug, study_lists


def goal_of(learner: User) -> StudyList | None:
    """What they chose or, failing that, the level at which they were placed."""
    slug = Goal.objects.filter(learner=learner).values_list("study_list", flat=True).first() or level_slug(
        placed_level(learner) or 0
    )
    return study_lists(learner).get(slug)


def set_goal(learner: User, slug: str) -> None:
    Goal.objects.update_or_create(learner=learner, defaults={"study_list": slug})


@transaction.atomic
def set_plan(learner: User, exam: str, date: datetime.date) -> None:
    """An exam's list has the exam's name, and with a date its lessons follow the plan."""
    Plan.objects.update_or_create(learner=learner, defaults={"exam": exam, "date": date})
    set_goal(learner, exam)


def starting_level(learner: User) -> Level:
    """Where the quizzes begin: at the level that the learner studies, if their goal is a level."""
    goal = goal_of(learner)
    return next((level for level in Level if goal and goal.slug == level_slug(level)), Level.BEGINNER)
