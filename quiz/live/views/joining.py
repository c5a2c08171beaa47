import hashlib
from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from quiz.accounts.access import Request, current_user, log_in, user_or_new_guest
from quiz.accounts.rates import Rate
from quiz.classes.joining import plain_code
from quiz.classes.members import may_start_classes
from quiz.live.forms import PlayerForm
from quiz.live.models import Game
from quiz.live.players import join_as_user, join_as_visitor, player_in, roster_name

# Wrong codes and joinings. Polls and votes are not counted, so nobody in a game is ever stopped.
CODES_PER_ADDRESS = Rate("game-codes", 3000)
GAMES_A_PAGE = 20


@never_cache
def home(request: Request) -> HttpResponse:
    if code := plain_code(request.GET.get("code", "")):
        return redirect("live:join", code)
    return _home(request)


@never_cache
def join(request: Request, code: str) -> HttpResponse:
    game, user = Game.objects.filter(code=plain_code(code)).first(), current_user(request)
    if game is None or request.method == "POST":
        CODES_PER_ADDRESS.count(request.META["REMOTE_ADDR"])
    if game is None:
        error = _("No game is running under this code. Check it on the screen.")
        return _home(request, status=404, code=code, error=error)
    if player_in(game.pk, user):
        return redirect("live:play", game.pk)
    name = roster_name(game, user)
    form = PlayerForm(request.POST if request.method == "POST" else None, game, initial={"name": name})
    if form.is_valid():
        try:
            _join(request, game, form.cleaned_data["name"], form.cleaned_data.get("team"))
            return redirect("live:play", game.pk)
        except ValidationError as error:
            form.add_error(None, error)
        except Game.DoesNotExist:
            return redirect("live:join", code)
    return render(request, "live/join.html", {"game": game, "form": form})


def _join(request: Request, game: Game, name: str, team: int | None) -> None:
    if user := current_user(request):
        join_as_user(game, user, name, team)
        return
    # The CSRF cookie is the one secret that a visitor's browser holds before it has a session.
    get_token(request)
    browser = hashlib.sha256(request.META["CSRF_COOKIE"].encode()).hexdigest()
    player = join_as_visitor(game, lambda: user_or_new_guest(request), browser, name, team)
    if player.user and current_user(request) is None:
        log_in(request, player.user)


def _home(request: Request, status: int = 200, **context: Any) -> HttpResponse:
    if user := current_user(request):
        playing = Game.objects.running().filter(players__user=user, players__is_removed=False)
        hosted = user.games.annotate(size=Count("players", filter=Q(players__is_removed=False)))
        context |= {
            "playing": playing.order_by("-moved_at"),
            "teaches": may_start_classes(user),
            "page": Paginator(hosted.order_by("-pk"), GAMES_A_PAGE).get_page(request.GET.get("page")),
        }
    return render(request, "live/home.html", context, status=status)
