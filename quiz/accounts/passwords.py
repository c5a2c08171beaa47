import unicodedata
from typing import Any

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.http import HttpRequest

MAX_USERNAME_LENGTH = 150


class Hasher(Argon2PasswordHasher):
    """One of OWASP's Argon2id settings. Django's own takes 100 MB a login, too much for a class at once."""

    memory_cost = 12 * 1024
    time_cost = 3
    parallelism = 1


def tried_username(request: HttpRequest, credentials: dict[str, Any] | None = None) -> str:
    """The name that a wrong password counts against, however it was spelled or padded."""
    typed = str((credentials or request.POST).get("username") or "")
    return unicodedata.normalize("NFKC", typed.strip()[:MAX_USERNAME_LENGTH]).lower()[:MAX_USERNAME_LENGTH]
