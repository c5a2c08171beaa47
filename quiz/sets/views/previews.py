"""From an upload to a saved set."""

import threading
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from quiz.accounts.access import UserRequest, idempotent, teacher_required
from quiz.papers.importing import FORM_NAMES
from quiz.papers.importing.blanks import has_gap
from quiz.papers.importing.options import option_labels
from quiz.problems.models import Preview, PreviewItem
from quiz.sets.cards import Card
from quiz.sets.changes import TooMany
from quiz.sets.editor import FORM_CHOICES, ProblemForm
from quiz.sets.fixes import fixed, with_key
from quiz.sets.forms import SaveForm, UploadForm
from quiz.sets.previews import KEPT_PREVIEWS, draft_in, save_preview, start_preview, store_draft, take_in

from .pages import edit_card, page_of, place_of, shown_cards, with_answers

SKIPPED_SHOWN = 500
# For each worker. A reading is a process that may take 300 MB.
MAX_READINGS = 3
SECONDS_TO_WAIT = 10

# In the session: the set that each preview is to be saved into.
_INTO = "previews_into"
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
        if form.reading.drafts or any(_looks_like_a_question(part.source) for part in form.reading.skipped):
            return redirect("problems:preview", start_preview(request.user, form.reading, form.title).pk)
        form.add_error(None, _("No idiom questions were found. Compare yours with a template."))
        context |= _skipped([asdict(part) for part in form.reading.skipped])
    return render(request, "sets/upload.html", context)


def _looks_like_a_question(source: str) -> bool:
    return has_gap(source) or bool(option_labels(source))


@teacher_required
def preview(request: UserRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Preview, pk=pk, owner=request.user)
    if found.saved_as_id:
        return redirect("problems:set", found.saved_as_id)
    into = request.session.get(_INTO, {}).get(str(pk))
    form = SaveForm(request.user, request.POST if request.method == "POST" else None, found.title, into)
    if form.is_bound:
        _remember(request, found, form)
    if "show" in request.POST:
        shown = QueryDict(request.POST["show"])
        query = {name: shown[name] for name in ("doubts", "page") if name in shown}
        return (
            HttpResponse(status=204)
            if request.htmx
            else redirect(reverse("problems:preview", args=[pk], query=query))
        )
    cards = _cards(found)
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


def _remember(request: UserRequest, found: Preview, form: SaveForm) -> None:
    """Keep what was typed above the problems, whichever button sent it."""
    form.full_clean()
    if title := form.cleaned_data.get("title"):
        Preview.objects.filter(pk=found.pk).update(title=title)
    into = form.cleaned_data.get("into")
    others = [entry for entry in request.session.get(_INTO, {}).items() if entry[0] != str(found.pk)]
    request.session[_INTO] = dict([*others[-KEPT_PREVIEWS:], (str(found.pk), into.pk if into else None)])


@teacher_required
@require_POST
def take(request: UserRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Preview, pk=pk, owner=request.user)
    parts = {str(index): index for index, part in enumerate(found.skipped) if part.get("source")}
    index, form = parts.get(request.POST.get("part", "")), request.POST.get("form", "")
    if index is None or form not in FORM_NAMES:
        return redirect("problems:preview", pk)
    return redirect(_place(found.items.get(pk=take_in(found, index, form))))


@teacher_required
@require_POST
def discard(request: UserRequest, pk: int) -> HttpResponse:
    get_object_or_404(Preview, pk=pk, owner=request.user).delete()
    return redirect("problems:sets")


@idempotent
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
        "form_choices": FORM_CHOICES,
        "answers": answers,
        "answers_url": reverse("problems:hints", args=[found.pk]),
        "found": len(cards),
        "ready": sum(card.is_whole for card in kept),
        "faulty": sum(not card.is_whole for card in kept),
        "keyless": sum(card.is_whole and card.draft.answer is None for card in kept),
        "doubted": sum(card.needs_a_look for card in kept),
    }


def _skipped(parts: list[dict[str, Any]]) -> dict[str, Any]:
    left = [part | {"index": index} for index, part in enumerate(parts) if "item" not in part]
    return {"skipped": left[:SKIPPED_SHOWN], "skipped_count": len(left), "more": len(left[SKIPPED_SHOWN:])}
