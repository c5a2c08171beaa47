from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from quiz.accounts.access import Request, current_user
from quiz.accounts.rates import DECKS_PER_ADDRESS
from quiz.idioms.models import Idiom
from quiz.practice import placement
from quiz.practice.anki import anki_package
from quiz.practice.goals import goal_of
from quiz.practice.models import Exam
from quiz.practice.study_lists import StudyList, entries_in_order, standings, study_lists

PAGE_SIZE = 30


@require_safe
def overview(request: Request, choosing: bool = False) -> HttpResponse:
    """Every list. While `choosing`, a tap on one makes it the goal and starts the lesson."""
    learner = current_user(request)
    every = standings(learner, list(study_lists(learner).values()))
    headings = {
        _("By level"): ("level",),
        _("By exam"): ("syllabus",),
        _("By theme, or your own"): ("theme", "own"),
    }
    context = {
        "choosing": choosing,
        "goal": goal_of(learner) if learner else None,
        "groups": [(h, [s for s in every if s.study_list.kind in kinds]) for h, kinds in headings.items()],
        "placement_questions": placement.QUESTIONS,
    }
    return render(request, "practice/study_lists.html", context)


@require_safe
def study_list(request: Request, slug: str) -> HttpResponse:
    learner, shown = current_user(request), _study_list(request, slug)
    page = Paginator(shown.texts, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "study_list": shown,
        "standing": standings(learner, [shown])[0],
        "is_exam": slug in Exam.values,
        "page": page,
        "idioms": entries_in_order(list(page)),
    }
    return render(request, "practice/study_list.html", context)


@require_safe
def deck(request: Request, slug: str) -> HttpResponse:
    shown = _study_list(request, slug)
    return deck_response(request, slug, shown.title, entries_in_order(shown.texts))


def deck_response(request: Request, slug: str, title: str, idioms: list[Idiom]) -> HttpResponse:
    DECKS_PER_ADDRESS.count(request.META["REMOTE_ADDR"])
    return HttpResponse(
        anki_package(slug, title, idioms, timezone.now()),
        content_type="application/octet-stream",
        headers={"Content-Disposition": f'attachment; filename="chengyu-{slug}.apkg"'},
    )


def _study_list(request: Request, slug: str) -> StudyList:
    if found := study_lists(current_user(request)).get(slug):
        return found
    raise Http404
