from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, teacher_required
from quiz.classes.forms import ExplanationForm, KeyForm
from quiz.classes.views.responses import excel_download
from quiz.live.marking import accept_typed, choose_key, explain
from quiz.live.models import Game, Item, Vote
from quiz.live.reports import game_report
from quiz.live.spreadsheet import report_file
from quiz.live.system_answers import feedback_on, let_system_answer
from quiz.live.tally import tally_of
from quiz.live.views.lookups import hosted_game, index_in, whole_number
from quiz.problems.keys import comparable
from quiz.system.consultations import while_patient


@never_cache
@teacher_required
def report(request: UserRequest, game_id: int) -> HttpResponse:
    game = hosted_game(request, game_id)
    for unanswered in while_patient(_revealed(game).filter(prediction=None)):
        let_system_answer(game, unanswered)
    return render(request, "live/report.html", {"game": game, "report": game_report(game)})


@never_cache
@teacher_required
def download(request: UserRequest, game_id: int) -> FileResponse:
    game = hosted_game(request, game_id)
    return excel_download(report_file(game_report(game)), game.title)


@never_cache
@teacher_required
def item(request: UserRequest, game_id: int, number: int) -> HttpResponse:
    """Who chose what, the system's attention, and the forms for the key and the explanation."""
    game = hosted_game(request, game_id)
    shown = get_object_or_404(_revealed(game), number=number)
    if "accept" in request.POST:
        try:
            accept_sent_answer(request, game)
        except ValidationError as error:
            messages.error(request, error.messages[0])
            return redirect(shown)
        return _regraded(request, shown)
    if "key" in request.POST:
        return _correct_key(request, game, shown)
    form = ExplanationForm(request.POST if "explanation" in request.POST else None, shown)
    if form.is_valid():
        explain(shown, None, now=timezone.now(), **form.cleaned_data)
        messages.success(request, _("The explanation is saved."))
        return redirect(shown)
    let_system_answer(game, shown)
    context = {
        "game": game,
        "item": shown,
        "form": KeyForm(None, shown),
        "explanation_form": form,
        "on_item": game_report(game).on(shown),
        "tally": tally_of(shown),
        "feedback": feedback_on(shown, None),
    }
    return render(request, "live/item.html", context)


@never_cache
@teacher_required
def paper(request: UserRequest, game_id: int, player_id: int) -> HttpResponse:
    game = hosted_game(request, game_id)
    whole = game_report(game)
    shown = next((paper for paper in whole.papers if paper.player.pk == player_id), None)
    if shown is None:
        raise Http404
    rows = [(item, shown.votes.get(item.pk)) for item in whole.items]
    return render(request, "live/paper.html", {"game": game, "report": whole, "paper": shown, "rows": rows})


def accept_sent_answer(request: UserRequest, game: Game) -> None:
    """`accept` names a vote and one of its blanks, as in 17-0."""
    vote_id, _dash, blank = request.POST.get("accept", "").partition("-")
    vote = get_object_or_404(Vote, pk=whole_number(vote_id), item__in=_revealed(game))
    index = index_in(blank, len(vote.choice) if isinstance(vote.choice, list) else 0)
    if typed := comparable(vote.choice[index]):
        accept_typed(vote.item, index, typed, timezone.now())


def _correct_key(request: UserRequest, game: Game, shown: Item) -> HttpResponse:
    key = index_in(request.POST.get("key", ""), shown.question.shape.choice_count)
    form = ExplanationForm(request.POST if "explanation" in request.POST else None, shown, is_outdated=True)
    if form.is_valid():
        explain(shown, key, now=timezone.now(), **form.cleaned_data)
    elif form.is_bound or (key != shown.key and (shown.explanation or shown.explanation_en)):
        context = {"game": game, "item": shown, "key": key, "explanation_form": form}
        return render(request, "live/new_key.html", context)
    else:
        choose_key(shown, key, timezone.now())
    return _regraded(request, shown)


def _regraded(request: UserRequest, shown: Item) -> HttpResponse:
    messages.success(request, _("Everyone has been regraded, the system too."))
    return redirect(shown)


def _revealed(game: Game) -> QuerySet[Item]:
    return game.items.exclude(class_marks=None).select_related("question", "prediction")
