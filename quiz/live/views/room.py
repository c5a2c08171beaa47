from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, teacher_required
from quiz.classes.views.responses import confirmation
from quiz.live.forms import PlayerForm, RulesForm
from quiz.live.pacing import end_game
from quiz.live.players import change_player
from quiz.live.starting import change_rules, delete_game
from quiz.live.views.lookups import hosted_game

CHANGES = {"remove": {"is_removed": True}, "restore": {"is_removed": False}, "free": {"is_vacant": True}}


@never_cache
@teacher_required
def room(request: UserRequest, game_id: int) -> HttpResponse:
    """The players and the rules. The teacher can have it on a phone while the projector goes on."""
    game = hosted_game(request, game_id)
    # A copy, because an invalid form still writes to its instance.
    form = RulesForm(
        request.POST if request.method == "POST" else None, instance=hosted_game(request, game_id)
    )
    if form.is_valid():
        change_rules(game, form.cleaned_data)
        messages.success(request, _("Your settings are saved."))
        return redirect("live:room", game.pk)
    context = {"game": game, "form": form, "players": game.players.select_related("user")}
    return render(request, "live/room.html", context)


@never_cache
@teacher_required
def player(request: UserRequest, game_id: int, player_id: int) -> HttpResponse:
    game = hosted_game(request, game_id)
    shown = get_object_or_404(game.players, pk=player_id)
    if change := CHANGES.get(request.POST.get("change", "")):
        change_player(shown, **change)
        return redirect("live:room", game.pk)
    form = PlayerForm(request.POST if request.method == "POST" else None, game, shown)
    if form.is_valid():
        try:
            change_player(shown, **form.cleaned_data)
            return redirect("live:room", game.pk)
        except ValidationError as error:
            form.add_error("name", error)
    return render(request, "live/player.html", {"game": game, "player": shown, "form": form})


@teacher_required
def end(request: UserRequest, game_id: int) -> HttpResponse:
    game = hosted_game(request, game_id)
    if request.method == "POST":
        end_game(game, timezone.now())
        return redirect(game)
    effect = _("It cannot be taken up again. The report keeps the questions whose key you have shown.")
    return confirmation(request, _("End the game now?"), effect, _("End the game"), game.get_absolute_url())


@teacher_required
def delete(request: UserRequest, game_id: int) -> HttpResponse:
    game = hosted_game(request, game_id)
    if request.method == "POST":
        delete_game(game)
        messages.info(request, _("The game is deleted."))
        return redirect("live:home")
    question = _("Delete the game %(title)s?") % {"title": game}
    effect = _("Its votes and its report are deleted. Pupils keep what is in their notebooks.")
    return confirmation(request, question, effect, _("Delete the game"), reverse("live:room", args=[game.pk]))
