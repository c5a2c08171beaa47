"""Today's lesson: reviews, a few new idioms on cards, and then questions on them."""

import random
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain, zip_longest

from django.db import transaction

from quiz.accounts.models import User
from quiz.idioms.models import Idiom
from quiz.idioms.queries import entries_for
from quiz.practice.days import start_of_day
from quiz.practice.goals import goal_of
from quiz.practice.models import Mode, Plan, Round, Source
from quiz.practice.plans import Progress, idioms_taught, progress
from quiz.practice.review import due_memories
from quiz.practice.rounds import HAS_OPEN_STEP, save_round, take_turn, unfinished_rounds
from quiz.practice.selection import ROUND_LENGTH, fetch_problems, problem_for_each
from quiz.practice.study_lists import Standing, StudyList, entries_in_order, standings
from quiz.problems.models import Problem

# What a lesson should take, and what its parts are reckoned to take.
LESSON_SECONDS, QUESTION_SECONDS, CARD_SECONDS = 600, 30, 45
MOST_NEW = 6
USUAL_REVIEWS = 12


@dataclass(frozen=True)
class Lesson:
    """What Today holds for a learner at this moment."""

    learner: User
    goal: StudyList
    now: datetime

    @cached_property
    def due(self) -> int:
        return due_memories(self.learner, self.now).count()

    @property
    def reviews(self) -> int:
        """With more than two days' reviews waiting, they fill the lesson."""
        is_behind = self.due > 2 * USUAL_REVIEWS
        return min(self.due, LESSON_SECONDS // QUESTION_SECONDS if is_behind else USUAL_REVIEWS)

    @cached_property
    def standing(self) -> Standing:
        return standings(self.learner, [self.goal])[0]

    @cached_property
    def plan(self) -> Progress | None:
        """Only while its exam is the goal, and is still to come."""
        plan = Plan.objects.filter(learner=self.learner, exam=self.goal.slug).first()
        ahead = progress(plan, self.now) if plan else None
        return ahead if ahead and not ahead.is_over else None

    @property
    def room(self) -> int:
        """For how many new idioms the reviews leave time."""
        seconds = LESSON_SECONDS - self.reviews * QUESTION_SECONDS
        return min(MOST_NEW, seconds // (CARD_SECONDS + QUESTION_SECONDS))

    @property
    def planned(self) -> list[int]:
        """The plan's next problems: as many as there is room for, or more if its target asks for more."""
        return self.plan.queue[: min(max(self.plan.left_today, self.room), ROUND_LENGTH)] if self.plan else []

    @cached_property
    def new(self) -> list[Idiom]:
        if not self.plan:
            return entries_in_order(self.standing.unmet[: self.room])
        # The hardest of each problem in turn, key or rival, so that a card does not tell a passage's key.
        unmet = set(self.standing.unmet)
        taught = [idioms_taught(p.content, p.key) & unmet for p in fetch_problems(self.planned)]
        entries = entries_for(set().union(*taught))
        each = [sorted((entries[text] for text in entries.keys() & texts), key=_ease) for texts in taught]
        return list(dict.fromkeys(filter(None, chain(*zip_longest(*each)))))[: self.room]

    @property
    def questions(self) -> int:
        return self.reviews + len(self.planned or self.new)

    @property
    def minutes(self) -> int:
        return max(1, round((self.questions * QUESTION_SECONDS + len(self.new) * CARD_SECONDS) / 60))

    @cached_property
    def begun(self) -> Round | None:
        return _begun(self.learner, self.goal)

    @cached_property
    def is_done(self) -> bool:
        """A lesson was finished today, and the plan asks for no more."""
        finished = self.learner.rounds.filter(~HAS_OPEN_STEP, source=Source.TODAY)
        today = finished.filter(steps__answer__answered_at__gte=start_of_day(self.now))
        return today.exists() and not (self.plan and self.plan.left_today)


def lesson_for(learner: User, now: datetime) -> Lesson | None:
    """None until the learner has a goal."""
    goal = goal_of(learner)
    return Lesson(learner, goal, now) if goal else None


def start_lesson(lesson: Lesson) -> Round:
    """Or go on with the one that the learner has begun. Raises `NothingToPractise`."""
    if lesson.begun:
        return lesson.begun
    learner = lesson.learner
    reviews, new, questions = _contents(lesson)
    round_ = Round(
        learner=learner,
        mode=Mode.CONFUSABLE,
        source=Source.TODAY,
        started_at=lesson.now,
        study_list=lesson.goal.slug,
        exam=lesson.plan.plan.exam if lesson.plan else "",
        idioms=" ".join(idiom.text for idiom in new),
        reviews=len(reviews),
    )
    with transaction.atomic():
        take_turn(learner)
        return _begun(learner, lesson.goal) or save_round(round_, [*reviews, *questions])


def _contents(lesson: Lesson) -> tuple[list[Problem], list[Idiom], list[Problem]]:
    """The reviews, the idioms of the cards, and the questions that follow them."""
    memories = due_memories(lesson.learner, lesson.now).select_related("idiom").order_by("due")
    due = [memory.idiom for memory in memories[: lesson.reviews]]
    chosen = problem_for_each(lesson.learner, due if lesson.plan else [*due, *lesson.new])
    reviews = [chosen[idiom] for idiom in due if idiom in chosen]
    if lesson.plan:
        new, questions = lesson.new, [p for p in fetch_problems(lesson.planned) if p not in reviews]
    else:
        new = [idiom for idiom in lesson.new if idiom in chosen and idiom not in due]
        questions = [chosen[idiom] for idiom in new]
    # Not in the cards' order, which would tell the keys.
    return reviews, new if questions else [], random.sample(questions, len(questions))


def _ease(idiom: Idiom) -> tuple[int, int, str]:
    return -(idiom.level or 0), idiom.frequency, idiom.text


def _begun(learner: User, goal: StudyList) -> Round | None:
    return unfinished_rounds(learner).filter(source=Source.TODAY, study_list=goal.slug).first()
