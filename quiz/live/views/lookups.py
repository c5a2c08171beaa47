from django.http import Http404
from django.shortcuts import get_object_or_404

from quiz.accounts.access import UserRequest
from quiz.live.models import Game


def hosted_game(request: UserRequest, game_id: int) -> Game:
    return get_object_or_404(request.user.games, pk=game_id)


def index_in(text: str, count: int) -> int:
    """The index that a button of ours sent."""
    if text not in map(str, range(count)):
        raise Http404
    return int(text)


def whole_number(text: str) -> int | None:
    """None unless it is one that a database can hold."""
    return int(text) if text.isdecimal() and len(text) <= 18 else None
