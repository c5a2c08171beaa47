from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from quiz.accounts.access import Request, current_user, user_or_new_guest
from quiz.practice.days import in_learners_time_zone
from quiz.practice.exams import PAPERS
from quiz.practice.forms import PlanForm
from quiz.practice.goals import set_plan
from quiz.practice.models import Plan, Source
from quiz.practice.plans import progress

PAPERS_LISTED = 10


@never_cache
@in_learners_time_zone
def exams(request: Request) -> HttpResponse:
    """The mock papers, and the plan with the form that sets it."""
    learner = current_user(request)
    if "drop" in request.POST:
        Plan.objects.filter(learner=learner).delete()
        return redirect("practice:exams")
    plan = Plan.objects.filter(learner=learner).first()
    initial = {"exam": plan.exam, "date": plan.date} if plan else {}
    form = PlanForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        set_plan(user_or_new_guest(request), **form.cleaned_data)
        return redirect("practice:exams")
    context: dict[str, Any] = {
        "form": form,
        "papers": PAPERS.items(),
        "plan": plan and progress(plan, timezone.now()),
    }
    if learner:
        context["sat"] = learner.rounds.filter(source=Source.MOCK).order_by("-pk")[:PAPERS_LISTED]
    return render(request, "practice/exams.html", context)
