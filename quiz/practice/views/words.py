from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from quiz.accounts.access import Request, UserRequest, current_user
from quiz.idioms.words import words_in
from quiz.practice.forms import WordForm
from quiz.practice.mock_papers import is_sitting_paper
from quiz.practice.models import Step
from quiz.system.refusals import Withheld


@require_safe
@never_cache
def words(request: Request) -> HttpResponse:
    """The word of `text` that holds the character `at`; without `at`, all its words."""
    _refuse_during_paper(request)
    form = WordForm(request.GET)
    if not form.is_valid():
        reason = next(iter(form.errors.values()))[0]
        return render(request, "refusal.html", {"reason": reason}, status=400)
    found, at = words_in(form.cleaned_data["text"]), form.cleaned_data["at"]
    if at is None:
        return render(request, "practice/words.html", {"words": found})
    word = next((word for word in found if word.start <= at < word.end), None)
    return render(request, "practice/word.html", {"word": word})


@require_safe
@never_cache
@login_required
def step_words(request: UserRequest, round_id: int, number: int) -> HttpResponse:
    """All the words of a question, for those who have no pointer or no JavaScript."""
    _refuse_during_paper(request)
    step = get_object_or_404(Step, round=round_id, round__learner=request.user, number=number)
    found = words_in("\n".join(step.question.form.texts))
    return render(request, "practice/words.html", {"words": found, "back": step.get_absolute_url()})


def _refuse_during_paper(request: Request) -> None:
    """A class's exam closes this page, with all others, in `ExamConditions`."""
    learner = current_user(request)
    if learner and is_sitting_paper(learner, timezone.now()):
        raise Withheld(_("Words cannot be looked up during a mock paper. Hand it in first."))
