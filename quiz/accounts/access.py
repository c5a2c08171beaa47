"""Who is asking: a visitor, a guest, a registered learner or a teacher."""

import secrets
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth import login
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

from quiz.accounts.models import User
from quiz.accounts.rates import GUESTS_PER_ADDRESS

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    htmx: HtmxDetails


class UserRequest(Request):
    user: User


def current_user(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def log_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="quiz.accounts.sessions.Backend")


def user_or_new_guest(request: HttpRequest) -> User:
    """Call this only on a POST, so that crawlers create no guests."""
    user = current_user(request)
    if user is None:
        GUESTS_PER_ADDRESS.count(request.META["REMOTE_ADDR"])
        user = User.objects.create_user(f"guest-{secrets.token_hex(8)}", is_guest=True)
        csrf_secret = request.META.get("CSRF_COOKIE")
        log_in(request, user)
        if csrf_secret:
            # A guest gains no rights, so the forms that the visitor has open stay valid.
            request.META["CSRF_COOKIE"] = csrf_secret
    return user


def idempotent(view: View) -> View:
    """Spare a busy view the guard against forms that are sent twice. It must be safe to repeat by itself."""
    view.is_idempotent = True  # type: ignore[attr-defined]
    return view


def account_required(view: View) -> View:
    """Like `login_required`, but a guest is asked to log in too."""

    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        user = current_user(request)
        if user is None or user.is_guest:
            return redirect_to_login(request.get_full_path())
        return view(request, *args, **kwargs)

    return checked


def teacher_required(view: View) -> View:
    @wraps(view)
    def checked(request: UserRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.may_teach:
            raise PermissionDenied(_("Only approved teachers can do this here. Ask the site's operator."))
        return view(request, *args, **kwargs)

    return account_required(checked)
