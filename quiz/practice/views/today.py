from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quiz.accounts.access import Request, UserRequest, current_user, user_or_new_guest
from quiz.accounts.rates import ROUNDS_PER_USER
from quiz.idioms.queries import find_entry
from quiz.idioms.words import characters_of
from quiz.practice.cards import finish_card
from quiz.practice.days import in_learners_time_zone
from quiz.practice.goals import set_goal
from quiz.practice.rounds import NothingToPractise
from quiz.practice.study_lists import study_lists
from quiz.practice.today import lesson_for, start_lesson


@require_POST
@in_learners_time_zone
def today(request: Request) -> HttpResponse:
    """Start the lesson. A `study_list` becomes the learner's goal first."""
    learner = current_user(request)
    if (slug := request.POST.get("study_list", "")) in study_lists(learner):
        set_goal(learner := user_or_new_guest(request), slug)
    lesson = lesson_for(learner, timezone.now()) if learner else None
    if lesson is None:
        return redirect("practice:goal")
    ROUNDS_PER_USER.count(lesson.learner.pk)
    try:
        return redirect(start_lesson(lesson))
    except NothingToPractise:
        if not lesson.standing.size:
            return redirect(lesson.goal)
        message = _("You have met every idiom of “%(list)s”, and nothing is due. Choose another list.")
        messages.info(request, message % {"list": lesson.goal})
        return redirect("practice:goal")


@never_cache
@login_required
def card(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    round_ = get_object_or_404(request.user.rounds, pk=round_id)
    if not 1 <= number <= len(round_.cards):
        raise Http404
    idiom = find_entry(round_.cards[number - 1])
    is_last = number == len(round_.cards)
    # The card of an entry that has since left the dictionary is passed over, or the lesson could never end.
    if request.method == "POST" or idiom is None:
        finish_card(round_, number, idiom, timezone.now())
        return redirect(round_) if is_last else redirect("practice:card", round_id, number + 1)
    context = {
        "round": round_,
        "number": number,
        "is_last": is_last,
        "idiom": idiom,
        "characters": characters_of(idiom),
    }
    return render(request, "practice/card.html", context)
