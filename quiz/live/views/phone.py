from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import Request, current_user, idempotent
from quiz.live.models import Game, Player
from quiz.live.players import player_in
from quiz.live.scenes import phone_scene, phone_stamp
from quiz.live.views.lookups import index_in, whole_number
from quiz.live.views.polling import is_from_script, show, unchanged
from quiz.live.voting import cast_vote


@idempotent
@never_cache
def play(request: Request, game_id: int) -> HttpResponse:
    player = player_in(game_id, current_user(request))
    if player is None:
        return _no_place(request)
    if reply := unchanged(request, phone_stamp(player, timezone.now())):
        return reply
    fault = {}
    if request.method == "POST" and not player.is_removed:
        try:
            _vote(request, player)
        except ValidationError as error:
            # What was typed for an earlier question must not fill the blanks of this one.
            is_present = request.POST["number"] == str(player.game.number)
            fault = {"error": error.messages[0], "typed": request.POST.getlist("typed") if is_present else []}
        except Game.DoesNotExist:
            return _no_place(request)
        if not fault and not is_from_script(request):
            return redirect("live:play", game_id)
    return show(request, "phone", phone_scene(player, timezone.now()) | fault)


def _vote(request: Request, player: Player) -> None:
    # Only a question that has been asked, or the errors would tell of those to come.
    number = index_in(request.POST.get("number", ""), player.game.number + 1)
    tapped = whole_number(request.POST.get("tapped", ""))
    if number:
        item = player.game.item(number)
        cast_vote(player, item, item.question.form.read_choice(request.POST), timezone.now(), tapped)


def _no_place(request: Request) -> HttpResponse:
    if not is_from_script(request):
        messages.info(request, _("You have no place in this game, or it has been deleted."))
    return redirect("live:home")
