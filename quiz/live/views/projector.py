from typing import Any

import segno
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache

from quiz.accounts.access import UserRequest, idempotent, teacher_required
from quiz.classes.views.responses import is_local
from quiz.live.models import Game, Phase
from quiz.live.pacing import MOVES, make_move
from quiz.live.players import set_lock
from quiz.live.scenes import projector_scene, projector_stamp
from quiz.live.system_answers import let_system_answer
from quiz.live.views.lookups import hosted_game
from quiz.live.views.polling import is_from_script, show, unchanged
from quiz.live.views.reports import accept_sent_answer
from quiz.system.client import system
from quiz.system.refusals import Withheld


@idempotent
@never_cache
@teacher_required
def projector(request: UserRequest, game_id: int) -> HttpResponse:
    game = hosted_game(request, game_id)
    notes: dict[str, Any] = {}
    if request.method == "POST":
        notes["error"] = _obey(request, game)
        if not notes["error"] and not is_from_script(request):
            return redirect(game)
        game.refresh_from_db()
    if _is_time_to_ask_system(request, game):
        notes["refusal"] = let_system_answer(game, game.present_item())
        game.refresh_from_db(fields=["revision"])
    now = timezone.now()
    if reply := unchanged(request, projector_stamp(game, now)):
        return reply
    notes["address"] = request.get_host() + reverse("live:home")
    notes["is_local"] = is_local(request)
    return show(request, "projector", projector_scene(game, now) | notes)


@teacher_required
def qr_code(request: UserRequest, game_id: int) -> HttpResponse:
    game = hosted_game(request, game_id)
    if game.code is None:
        raise Http404
    response = HttpResponse(content_type="image/svg+xml")
    code = segno.make_qr(request.build_absolute_uri(reverse("live:join", args=[game.code])), error="m")
    code.save(response, kind="svg", light="white", omitsize=True)  # type: ignore[arg-type]
    return response


def _is_time_to_ask_system(request: UserRequest, game: Game) -> bool:
    """As early as nobody waits for it: by a poll during the vote, once a model is loaded."""
    if game.phase in (Phase.SYSTEM, Phase.KEY):
        return True
    return (
        game.phase in (Phase.VOTING, Phase.VOTES) and request.method == "GET" and bool(system.state().version)
    )


def _obey(request: UserRequest, game: Game) -> str:
    """Returns why not, if it cannot be done."""
    sent = request.POST
    try:
        if sent.get("move") in MOVES:
            make_move(game, str(sent["move"]), sent.get("stage", ""), timezone.now())
        elif "lock" in sent:
            set_lock(game, sent["lock"] == "1")
        elif "accept" in sent:
            accept_sent_answer(request, game)
    except Withheld as refusal:
        return str(refusal)
    except ValidationError as error:
        return error.messages[0]
    return ""
