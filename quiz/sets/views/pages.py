"""What the pages of previews and of sets have in common."""

from collections.abc import Callable
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import render

from quiz.accounts.access import UserRequest
from quiz.papers.importing import FORM_NAMES
from quiz.papers.typed import as_typed
from quiz.sets.cards import Card, whole_shapes
from quiz.sets.editor import ProblemForm, in_form
from quiz.sets.system_answers import SystemAnswers, answer_more, answers_so_far

PAGE_SIZE = 50


def page_of(request: UserRequest, cards: list[Card]) -> Page:
    return Paginator(cards, PAGE_SIZE).get_page(request.GET.get("page"))


def place_of(cards: list[Card], pk: int) -> str:
    """The query and fragment that lead to a card."""
    return place_at([card.pk for card in cards], pk)


def place_at(order: list[int], pk: int) -> str:
    index = order.index(pk) if pk in order else 0
    return f"?page={index // PAGE_SIZE + 1}#card-{pk}"


def shown_cards(request: UserRequest) -> list[int]:
    return [
        int(pk) for pk in request.POST.get("shown", "").split()[:PAGE_SIZE] if pk.isdecimal() and len(pk) < 19
    ]


def with_answers(request: UserRequest, cards: list[Card], work: bool = False) -> SystemAnswers:
    """Put the system's answers on the cards; with `work`, after making some more."""
    shapes = whole_shapes(cards)
    answers = (
        answer_more(request.user, shapes, shown_cards(request))
        if work
        else answers_so_far(request.user, shapes)
    )
    for card in cards:
        card.prediction = answers.predictions.get(card.pk)
    return answers


def edit_card(
    request: UserRequest, card: Card, back: Callable[[], str], save: Callable[[ProblemForm], HttpResponse]
) -> HttpResponse:
    """The editor in place of a card or, without JavaScript, on a page of its own."""
    form = ProblemForm(request.POST if request.method == "POST" else None, card.draft, f"edit-{card.pk}")
    if request.GET.get("form") in FORM_NAMES:
        # Only an offer: the problem stays as it is until the teacher keeps the changes.
        form.initial = as_typed(in_form(card.draft, request.GET["form"]))
    if form.is_valid():
        return save(form)
    context: dict[str, Any] = {"form": form, "card": card, "back": back()}
    return render(request, "sets/editor.html" if request.htmx else "sets/edit.html", context)
