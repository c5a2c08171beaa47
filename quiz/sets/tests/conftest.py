import pytest
from django.urls import reverse

from quiz.idioms.models import Idiom
from quiz.papers.exporting.examples import EXAMPLES
from quiz.papers.tests.papers import IDIOMS
from quiz.problems.models import Preview, Problem
from quiz.sets.changes import create_set


@pytest.fixture
def teacher(client_for):
    """A teacher's client, on a site whose dictionary has the idioms of the test papers."""
    Idiom.objects.bulk_create([Idiom(text=text) for text in IDIOMS], ignore_conflicts=True)
    return client_for("teacher")


@pytest.fixture
def problem_set(teacher):
    problems = [
        Problem(content=e.problem.to_json(), key=e.answer, explanation=e.explanation) for e in EXAMPLES
    ]
    return create_set(teacher.user, "第一单元", problems)


@pytest.fixture
def paste(teacher):
    """Paste a paper as the teacher; returns the preview."""

    def make(text):
        assert teacher.post(reverse("problems:import"), {"text": text}).status_code == 302
        return Preview.objects.latest("pk")

    return make
