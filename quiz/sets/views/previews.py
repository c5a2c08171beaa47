"""From an upload to a saved set."""

import threading
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from quiz.accounts.access import UserRequest, teacher_required
from quiz.problems.models import Preview, PreviewItem
from quiz.sets.cards import Card
from quiz.sets.changes import TooMany
from quiz.sets.editor import ProblemForm
from quiz.sets.fixes import fixed, with_key
from quiz.sets.forms import SaveForm, UploadForm
from quiz.sets.previews import draft_in, save_preview, start_preview, store_draft

from .pages import edit_card, page_of, place_of, shown_cards, with_answers

SKIPPED_SHOWN = 500
# For each worker. A reading is a process that may take 300 MB.
MAX_READINGS = 3
SECONDS_TO_WAIT = 10

_readings = threading.BoundedSemaphore(MAX_READINGS)


@teacher_required
def upload(request: UserRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "sets/upload.html", {"form": UploadForm()})
    if not _readings.acquire(timeout=SECONDS_TO_WAIT):
        messages.warning(request, _("Other papers are being read. Send yours again in a moment."))
        form = UploadForm()
        form.initial["text"] = request.POST.get("text")
        return render(request, "sets/upload.html", {"form": form}, status=429)
    try:
        return _read_upload(request)
    finally:
        _readings.release()


def _read_upload(request: UserRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        if form.reading.drafts:
            return redirect("problems:preview", start_preview(request.user, form.reading, form.title).pk)
        form.add_error(None, _("No idiom questions were found. Compare yours with a template."))
        context |= _skipped(form.reading.skipped)
    return render(request, "sets/upload.html", context)


@teacher_required
def preview(request: UserRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Preview, pk=pk, owner=request.user)
    if found.saved_as_id:
        return redirect("problems:set", found.saved_as_id)
    cards = _cards(found)
    form = SaveForm(request.user, request.POST if request.method == "POST" else None, found.title)
    if form.is_valid():
        try:
            if any(card.is_whole and not card.is_left_out for card in cards):
                problem_set = save_preview(found, form.cleaned_data["title"], form.cleaned_data.get("into"))
                messages.success(request, _("The problems are saved."))
                return redirect("problems:set", problem_set.pk)
            form.add_error(None, _("No problem is ready to be saved."))
        except TooMany as error:
            form.add_error(None, str(error))
    context = _state(request, found, cards)
    only_doubts = "doubts" in request.GET
    page = page_of(request, [card for card in cards if card.needs_a_look or not only_doubts])
    context |= {"form": form, "page": page, "only_doubts": only_doubts, "shown": [card.pk for card in page]}
    return render(request, "sets/preview.html", context | _skipped(found.skipped))


@teacher_required
@require_POST
def discard(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(Preview, pk=pk, owner=request.user).delete()
    return redirect("problems:sets")


@teacher_required
@require_POST
def hints(request: UserRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Preview, pk=pk, owner=request.user)
    cards, shown = _cards(found), shown_cards(request)
    context = _state(request, found, cards, work=True)
    if not request.htmx:
        return redirect("problems:preview", pk)
    context |= {"shown": shown, "updated": [card for card in cards if card.pk in shown]}
    return render(request, "sets/step.html", context)


@teacher_required
def item(request: UserRequest, pk: int) -> HttpResponse:
    """Show one card again, after whatever one of its buttons asked for."""
    found = get_object_or_404(PreviewItem, pk=pk, preview__owner=request.user)
    if "key" in request.POST:
        store_draft(found, with_key(draft_in(found), request.POST["key"]))
    elif "fix" in request.POST:
        store_draft(found, fixed(draft_in(found), request.POST["fix"]))
    elif "leave_out" in request.POST:
        found.is_left_out = request.POST["leave_out"] == "yes"
        found.save(update_fields=["is_left_out"])
    return _show_item(request, found)


@teacher_required
def edit_item(request: UserRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(PreviewItem, pk=pk, preview__owner=request.user)

    def save(form: ProblemForm) -> HttpResponse:
        store_draft(found, form.draft)
        return _show_item(request, found)

    return edit_card(request, _card(found), lambda: _place(found), save)


def _show_item(request: UserRequest, found: PreviewItem) -> HttpResponse:
    if not request.htmx:
        return redirect(_place(found))
    cards = _cards(found.preview)
    context = _state(request, found.preview, cards)
    context |= {"card": next(card for card in cards if card.pk == found.pk), "shown": shown_cards(request)}
    return render(request, "sets/changed.html", context)


def _card(found: PreviewItem) -> Card:
    return Card(found.pk, draft_in(found), reverse("problems:item", args=[found.pk]), found.is_left_out)


def _cards(found: Preview) -> list[Card]:
    return [_card(each) for each in found.items.all()]


def _place(found: PreviewItem) -> str:
    return reverse("problems:preview", args=[found.preview_id]) + place_of(_cards(found.preview), found.pk)


def _state(request: UserRequest, found: Preview, cards: list[Card], work: bool = False) -> dict[str, Any]:
    answers = with_answers(request, cards, work)
    kept = [card for card in cards if not card.is_left_out]
    return {
        "preview": found,
        "can_edit": True,
        "answers": answers,
        "answers_url": reverse("problems:hints", args=[found.pk]),
        "found": len(cards),
        "ready": sum(card.is_whole for card in kept),
        "faulty": sum(not card.is_whole for card in kept),
        "keyless": sum(card.is_whole and card.draft.answer is None for card in kept),
        "doubted": sum(card.needs_a_look for card in kept),
    }


def _skipped(parts: list[Any]) -> dict[str, Any]:
    return {"skipped": parts[:SKIPPED_SHOWN], "skipped_count": len(parts), "more": len(parts[SKIPPED_SHOWN:])}
