"""Django's database sessions and their users, read by prepared queries: every request needs both."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.middleware import SessionMiddleware
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from quiz.accounts.models import User
from quiz.prepared import first, prepared


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        session = first(_live_session(self.session_key, timezone.now()))
        if session is None:
            self._session_key = None
        return session


class Middleware(SessionMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response = super().process_response(request, response)
        # A request that was overtaken by a login finds its session gone, and must not delete the new cookie.
        if request.session.is_empty() and not request.session.modified:
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response


class Backend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        """A phone capitalises the first letter, so case counts only where it tells two accounts apart."""
        names = User.objects.values_list("username", flat=True)
        if username and not names.filter(username=username).exists():
            username = names.filter(username__iexact=username).first() or username
        return super().authenticate(request, username, password, **kwargs)

    def get_user(self, user_id: int) -> User | None:
        return first(_active_user(user_id))


@prepared
def _live_session(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


@prepared
def _active_user(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)
