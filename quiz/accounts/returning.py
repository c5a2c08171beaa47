"""The page to which someone comes back after logging in or registering."""

from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import Resolver404, resolve, reverse
from django.utils.http import url_has_allowed_host_and_scheme

ENTRANCES = {"accounts:login", "accounts:register"}


def present_page(request: HttpRequest) -> str:
    """Empty where there is nothing to come back to."""
    route = request.resolver_match
    if route and route.view_name in ENTRANCES:
        return request.GET.get("next", "")
    # It would then offer to delete the account, and not the guest.
    if route and route.view_name == "accounts:delete":
        return ""
    if request.method == "GET":
        return request.get_full_path()
    # A form's own address may take only a POST.
    sender = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(sender, request.get_host()):
        return ""
    return urlsplit(sender)._replace(scheme="", netloc="").geturl()


def without_guest(page: str) -> str:
    """Where to go instead if the guest is left behind, since their rounds open for nobody else."""
    try:
        is_guests_own = "round_id" in resolve(urlsplit(page).path).kwargs
    except Resolver404:
        return page
    return reverse("practice:home") if is_guests_own else page
