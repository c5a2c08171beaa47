"""Practice on the idioms that a class missed, in sentences that it has not been set."""

from collections.abc import Iterator
from datetime import datetime
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from quiz.classes.assigning import set_assignment
from quiz.classes.clashes import assigned_texts, sealed_texts
from quiz.classes.limits import MAX_FOLLOW_UP
from quiz.classes.misses import missed_idioms
from quiz.classes.models import Assignment, Classroom
from quiz.classes.overlap import bare_texts
from quiz.idioms.models import Idiom
from quiz.practice.meanings import meaning_question, with_rivals
from quiz.problems.models import Kind, Problem, shuffled
from quiz.system.consultations import is_withheld
from recommender.problems import BLANK


def set_follow_up(assignment: Assignment, form_token: UUID, now: datetime) -> tuple[Assignment, list[str]]:
    """Returns the new assignment, and the missed idioms for which no other sentence was found."""
    if made := assignment.classroom.assignments.filter(form_token=form_token).first():
        return made, []
    if assignment.is_sealed(now):
        raise ValidationError(_("Release the results first. A follow-up would give away the keys."))
    attempts = assignment.attempts.counted().filter(pupil__memberships__classroom=assignment.classroom_id)
    missed = [idiom for idiom, _count in missed_idioms(attempts, now)]
    if not missed:
        raise ValidationError(_("The class has missed no idiom in this assignment."))
    problems, lacking = _problems_on(missed, assignment.classroom, now)
    if not problems:
        message = _("No other sentence was found for: %(idioms)s")
        raise ValidationError(message % {"idioms": "、".join(lacking)})
    follow_up = Assignment(
        classroom=assignment.classroom,
        title=_("Follow-up: %(title)s") % {"title": assignment.title[:180]},
        time_zone=assignment.time_zone,
        opens_at=now,
        shuffles=False,
        form_token=form_token,
    )
    return set_assignment(follow_up, problems), lacking


def _problems_on(
    idioms: list[Idiom | str], classroom: Classroom, now: datetime
) -> tuple[list[Problem], list[str]]:
    teacher = classroom.teacher
    used = assigned_texts(classroom.assignments.all()) | sealed_texts(teacher.pk, now)
    problems: list[Problem] = []
    lacking = []
    for idiom in idioms:
        fresh = (problem for problem in _candidates(idiom) if used.isdisjoint(bare_texts(problem.form)))
        if problem := next((problem for problem in fresh if not is_withheld(teacher, problem.shape)), None):
            problems.append(problem)
            used |= bare_texts(problem.form)
        else:
            lacking.append(str(idiom))
        if len(problems) == MAX_FOLLOW_UP:
            break
    return problems, lacking


def _candidates(idiom: Idiom | str) -> Iterator[Problem]:
    """The bank's sentences on the idiom, then the dictionary's modern ones, and last its meaning."""
    yield from Problem.objects.bank().filter(kind=Kind.CLOZE, idiom=str(idiom)).order_by("?")
    if isinstance(idiom, str):
        return
    [among] = with_rivals([idiom])
    if len(among) == 1:
        return
    for sentence in (idiom.right_sentence, idiom.modern_example, idiom.example if idiom.is_own_entry else ""):
        if sentence.count(idiom.text) == 1:
            options = shuffled([each.text for each in among], seed=sentence)
            content = {"text": sentence.replace(idiom.text, BLANK), "options": options}
            yield Problem(content=content, key=options.index(idiom.text))
    yield meaning_question(idiom, among)
