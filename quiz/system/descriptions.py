"""The model's part in the dictionary's search by meaning."""

from quiz.accounts.models import User
from quiz.system.client import system
from quiz.system.consultations import consultation
from quiz.system.refusals import Refusal


def idioms_described(user: User | None, description: str, count: int) -> list[str]:
    """The setting DESCRIPTION_SEARCH names this. Without a model that is free, the search does without."""
    if not system.state().version:
        return []
    try:
        with consultation(user, [description]):
            return [suggestion["idiom"] for suggestion in system.describe(description, count)]
    except Refusal:
        return []
