from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from quiz.classes.middleware import MISSING
from quiz.live.models import Game


class DeletedGames(MiddlewareMixin):
    """Says what happened when a game has gone, even in mid-request."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        route = request.resolver_match
        if route is None or "game_id" not in route.kwargs or not isinstance(exception, MISSING):
            return None
        if Game.objects.filter(pk=route.kwargs["game_id"]).exists():
            return None
        return render(request, "live/gone.html", status=404)
