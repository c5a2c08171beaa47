from datetime import timedelta

import pytest
from django.utils import timezone

from quiz.classes.tests.papers import IDIOMS
from quiz.idioms.models import Idiom
from quiz.problems.models import Problem
from quiz.sets.changes import create_set

from .rooms import CLOZE, EXPLANATION, Room


@pytest.fixture
def wait(monkeypatch):
    """Stops the clock. Calling it moves the clock on."""
    time = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: time[-1])
    return lambda **span: time.append(time[-1] + timedelta(**span))


@pytest.fixture
def teacher(client_for):
    Idiom.objects.bulk_create([Idiom(text=text) for text in IDIOMS], ignore_conflicts=True)
    return client_for("teacher")


@pytest.fixture
def set_of(teacher):
    def make(*problems):
        made = [Problem(content=content, key=key, explanation=EXPLANATION) for content, key in problems]
        return create_set(teacher.user, "第一单元", made)

    return make


@pytest.fixture
def open_room(teacher, set_of):
    return lambda *problems, **fields: Room.open(teacher, set_of(*problems or [CLOZE, CLOZE]), **fields)
