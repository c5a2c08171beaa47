"""Writing and changing the problems of one's own set."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from quiz.accounts.access import UserRequest, teacher_required
from quiz.problems.models import Problem, ProblemSet
from quiz.sets.cards import Card, draft_of
from quiz.sets.changes import TooMany, add_problems, move_up, problem_of, rewrite
from quiz.sets.editor import ProblemForm
from quiz.sets.fixes import with_key

from .pages import edit_card, shown_cards
from .sets import open_set, place_in, set_state


@teacher_required
def write(request: UserRequest, pk: int) -> HttpResponse:
    problem_set = get_object_or_404(ProblemSet, pk=pk, owner=request.user)
    form = ProblemForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            add_problems(problem_set, [added := problem_of(form.draft)])
        except TooMany as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("The problem is added."))
            if "another" in request.POST:
                return redirect(f"{request.path}?kind={form.cleaned_data['kind']}")
            return redirect(place_in(pk, added.pk))
    form.initial["kind"] = request.GET.get("kind")
    return render(request, "sets/write.html", {"form": form, "problem_set": problem_set})


@teacher_required
def problem(request: UserRequest, pk: int) -> HttpResponse:
    """Show one card again, after whatever one of its buttons asked for."""
    found, set_pk = _own_problem(request, pk)
    if "remove" in request.POST:
        siblings = Problem.objects.filter(problem_set=set_pk).order_by("position", "pk")
        neighbour = siblings.filter(position__gt=found.position).first() or siblings.exclude(pk=pk).last()
        found.delete()
        return redirect(place_in(set_pk, neighbour.pk)) if neighbour else redirect("problems:set", set_pk)
    if "key" in request.POST:
        rewrite(found, with_key(draft_of(found, 0), request.POST["key"]))
    elif "up" in request.POST:
        move_up(found)
    return _show(request, set_pk, pk)


@teacher_required
def edit_problem(request: UserRequest, pk: int) -> HttpResponse:
    found, set_pk = _own_problem(request, pk)
    _problem_set, cards = open_set(request, set_pk)

    def save(form: ProblemForm) -> HttpResponse:
        rewrite(found, form.draft)
        return _show(request, set_pk, pk)

    return edit_card(request, _card(cards, pk), lambda: place_in(set_pk, pk), save)


def _own_problem(request: UserRequest, pk: int) -> tuple[Problem, int]:
    found = get_object_or_404(Problem, pk=pk, problem_set__owner=request.user)
    assert found.problem_set_id is not None
    return found, found.problem_set_id


def _show(request: UserRequest, set_pk: int, pk: int) -> HttpResponse:
    problem_set, cards = open_set(request, set_pk)
    if not request.htmx:
        return redirect(place_in(set_pk, pk))
    context = set_state(request, problem_set, cards) | {
        "card": _card(cards, pk),
        "shown": shown_cards(request),
    }
    return render(request, "sets/changed.html", context)


def _card(cards: list[Card], pk: int) -> Card:
    return next(card for card in cards if card.pk == pk)
