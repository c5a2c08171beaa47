"""Usernames for a roster: each name in pinyin with a few digits, such as zhangwei47."""

import re
import secrets
from collections.abc import Sequence

from django.db.models.functions import Lower
from django.utils.text import slugify

from quiz.accounts.models import User
from quiz.classes.chinese_names import SURNAME_READINGS
from quiz.idioms.script import to_simplified

# No look-alikes.
DIGITS = "23456789"
USERNAME_LETTERS = 14


def free_usernames(names: Sequence[str]) -> list[str]:
    stems = [_stem(name) for name in names]
    chosen: dict[int, str] = {}
    digits = 2
    while len(chosen) < len(names):
        tries = {i: stem + _random_digits(digits) for i, stem in enumerate(stems) if i not in chosen}
        users = User.objects.annotate(lower=Lower("username")).filter(lower__in=tries.values())
        taken = {*users.values_list("lower", flat=True), *chosen.values()}
        for index, username in tries.items():
            if username not in taken:
                chosen[index] = username
                taken.add(username)
        digits += 1
    return [chosen[index] for index in range(len(names))]


def _stem(name: str) -> str:
    from pypinyin import lazy_pinyin  # its tables would delay the start of every command

    name = to_simplified(name)
    surname = next((name[:length] for length in (2, 1) if name[:length] in SURNAME_READINGS), "")
    spelled = SURNAME_READINGS.get(surname, "") + "".join(lazy_pinyin(name.removeprefix(surname)))
    return re.sub("[^a-z]", "", slugify(spelled))[:USERNAME_LETTERS] or "pupil"


def _random_digits(length: int) -> str:
    return "".join(secrets.choice(DIGITS) for _ in range(length))
