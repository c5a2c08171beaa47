"""Listing, making and showing sets."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from quiz.accounts.access import UserRequest, idempotent, teacher_required
from quiz.problems.models import Preview, Problem, ProblemSet
from quiz.sets.cards import Card, draft_of
from quiz.sets.changes import TooMany, add_problems, copy_of, create_set, move_problems
from quiz.sets.drawing import draw as draw_problems
from quiz.sets.forms import DrawForm, MoveForm, SetForm
from quiz.sets.queries import problems_in, visible_sets, with_sizes
from quiz.sets.system_answers import score
from quiz.system.consultations import check_not_withheld

from .pages import PAGE_SIZE, page_of, place_at, shown_cards, with_answers


@teacher_required
def sets(request: UserRequest) -> HttpResponse:
    shared = "shared" in request.GET
    visible = visible_sets(request.user)
    listed = visible.exclude(owner=request.user) if shared else visible.filter(owner=request.user)
    context = {
        "shared": shared,
        "page": Paginator(with_sizes(listed), PAGE_SIZE).get_page(request.GET.get("page")),
        "previews": Preview.objects.filter(owner=request.user, saved_as=None).order_by("-pk"),
    }
    return render(request, "sets/sets.html", context)


@teacher_required
def new(request: UserRequest) -> HttpResponse:
    form = SetForm(request.POST if request.method == "POST" else None)
    del form.fields["is_shared"]
    if form.is_valid():
        try:
            return redirect("problems:write", create_set(request.user, form.cleaned_data["title"]).pk)
        except TooMany as error:
            form.add_error(None, str(error))
    return render(request, "sets/new.html", {"form": form})


@teacher_required
def draw(request: UserRequest) -> HttpResponse:
    form = DrawForm(request.POST if request.method == "POST" else None, request.user, request.GET.get("into"))
    if form.is_valid():
        wish, into = form.cleaned_data, form.cleaned_data.get("into")
        problems, lacking = draw_problems(
            request.user, wish["count"], wish["kind"], wish["level"], wish["idioms"], into
        )
        try:
            if problems:
                problem_set = into or create_set(request.user, wish["title"], problems)
                if into:
                    add_problems(into, problems)
                    messages.success(request, _("Problems added: %(count)d.") % {"count": len(problems)})
                _report_shortfall(request, lacking, 0 if wish["idioms"] else wish["count"], len(problems))
                return redirect("problems:set", problem_set.pk)
            form.add_error(None, _("The bank has no such problems. Try another kind, level or list."))
        except TooMany as error:
            form.add_error(None, str(error))
    return render(request, "sets/draw.html", {"form": form})


def _report_shortfall(request: UserRequest, lacking: list[str], wanted: int, drawn: int) -> None:
    if lacking:
        message = _("The bank has no such problem for: %(idioms)s. You can write your own.")
        messages.warning(request, message % {"idioms": "、".join(lacking)})
    elif drawn < wanted:
        messages.warning(request, _("The bank has only %(count)d such problems.") % {"count": drawn})


@teacher_required
def detail(request: UserRequest, pk: int) -> HttpResponse:
    problem_set, cards = open_set(request, pk)
    page = page_of(request, cards)
    context = set_state(request, problem_set, cards) | {"page": page, "shown": [card.pk for card in page]}
    return render(request, "sets/set.html", context | {"move_form": MoveForm(problem_set)})


@teacher_required
@require_POST
def move(request: UserRequest, pk: int) -> HttpResponse:
    origin = get_object_or_404(ProblemSet, pk=pk, owner=request.user)
    form = MoveForm(origin, request.POST)
    try:
        if form.is_valid():
            chosen, title = list(form.cleaned_data["chosen"]), form.cleaned_data["title"]
            with transaction.atomic():
                into = form.cleaned_data.get("into") or create_set(request.user, title)
                move_problems(chosen, into)
            message = _("Problems moved to “%(title)s”: %(count)d.")
            messages.success(request, message % {"title": into.title, "count": len(chosen)})
        elif not form.has_error("chosen", "invalid_choice"):  # a second tap finds them gone
            messages.error(request, " ".join(str(errors[0]) for errors in form.errors.values()))
    except TooMany as error:
        messages.error(request, str(error))
    return redirect(reverse("problems:set", args=[pk], query={"page": request.POST.get("page", "1")}))


@idempotent
@teacher_required
@require_POST
def system_score(request: UserRequest, pk: int) -> HttpResponse:
    problem_set, cards = open_set(request, pk)
    context, shown = set_state(request, problem_set, cards, work=True), shown_cards(request)
    if not request.htmx:
        return redirect("problems:set", pk)
    context |= {"shown": shown, "updated": [card for card in cards if card.pk in shown]}
    return render(request, "sets/step.html", context)


@teacher_required
def settings(request: UserRequest, pk: int) -> HttpResponse:
    problem_set = get_object_or_404(ProblemSet, pk=pk, owner=request.user)
    form = SetForm(request.POST if request.method == "POST" else None, instance=problem_set)
    if form.is_valid():
        form.save()
        return redirect("problems:set", pk)
    return render(request, "sets/settings.html", {"form": form, "problem_set": problem_set})


@teacher_required
@require_POST
def delete(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(ProblemSet, pk=pk, owner=request.user).delete()
    messages.success(request, _("The set is deleted."))
    return redirect("problems:sets")


@teacher_required
@require_POST
def copy(request: UserRequest, pk: int) -> HttpResponse:
    original, _cards = open_set(request, pk)
    title = _("%(title)s (copy)") % {"title": original.title}
    try:
        pk = create_set(request.user, title, [copy_of(problem) for problem in problems_in(original)]).pk
    except TooMany as error:
        messages.error(request, str(error))
    return redirect("problems:set", pk)


def place_in(set_pk: int, pk: int) -> str:
    """The address of a problem's card."""
    order = Problem.objects.filter(problem_set=set_pk).order_by("position", "pk").values_list("pk", flat=True)
    return reverse("problems:set", args=[set_pk]) + place_at(list(order), pk)


def open_set(request: UserRequest, pk: int) -> tuple[ProblemSet, list[Card]]:
    """A set that the user may see, with its cards. A shared set must not give an exam away."""
    problem_set = get_object_or_404(visible_sets(request.user), pk=pk)
    cards = [
        Card(problem.pk, draft_of(problem, number), reverse("problems:problem", args=[problem.pk]))
        for number, problem in enumerate(problems_in(problem_set), 1)
    ]
    if problem_set.owner_id != request.user.pk:
        check_not_withheld(request.user, [card.shape for card in cards])
    return problem_set, cards


def set_state(
    request: UserRequest, problem_set: ProblemSet, cards: list[Card], work: bool = False
) -> dict[str, Any]:
    answers = with_answers(request, cards, work)
    right, marked = score(answers, {card.pk: card.draft.answer for card in cards})
    return {
        "problem_set": problem_set,
        "can_edit": problem_set.owner_id == request.user.pk,
        "answers": answers,
        "answers_url": reverse("problems:system_score", args=[problem_set.pk]),
        "size": len(cards),
        "keyless": sum(card.draft.answer is None for card in cards),
        "right": right,
        "marked": marked,
    }
