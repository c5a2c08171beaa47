import uuid
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from quiz.classes import secrecy
from quiz.classes.members import add_members
from quiz.classes.models import Assignment
from quiz.classes.system_answers import let_system_answer
from quiz.idioms.models import Idiom
from quiz.problems.models import Prediction, Problem, ProblemSet
from quiz.system.predictions import store_questions

from .papers import EXPLANATION, IDIOMS, PASSAGE, PASSAGE_KEY, PROBLEMS, url


class Clock:
    """It starts at 09:00 on 1 March in Shanghai, and moves a millisecond each time that it is read."""

    def __init__(self):
        self.time = datetime(2027, 3, 1, 1, 0, tzinfo=UTC)

    def now(self):
        self.advance(milliseconds=1)
        return self.time

    def advance(self, **span):
        self.time += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", clock.now)
    # django-axes imports the function itself, and would compare our times with the real one.
    for module in ("axes.attempts", "axes.handlers.proxy"):
        monkeypatch.setattr(f"{module}.now", clock.now)
    # Under a fixed clock, the exams of different tests have the same id and time.
    secrecy._fingerprint.cache_clear()
    return clock


@pytest.fixture
def teacher(client_for, clock):
    Idiom.objects.bulk_create([Idiom(text=text) for text in IDIOMS], ignore_conflicts=True)
    return client_for("teacher")


@pytest.fixture
def classroom(teacher):
    return teacher.user.classrooms.create(name="高一（3）班")


@pytest.fixture
def enrol(client_for, classroom):
    """Add a pupil with an account of their own; returns their client, with `client.member`."""

    def make(name):
        client = client_for(f"pupil{classroom.members.count()}")
        [client.member] = add_members(classroom, [(client.user, name)])
        return client

    return make


@pytest.fixture
def pupil(enrol):
    return enrol("林小雨")


@pytest.fixture
def set_for():
    def make(owner):
        problem_set = ProblemSet.objects.create(owner=owner, title="第一单元")
        for position, (content, key) in enumerate(PROBLEMS):
            explanation = "" if position else EXPLANATION
            Problem.objects.create(
                problem_set=problem_set, position=position, content=content, key=key, explanation=explanation
            )
        return problem_set

    return make


@pytest.fixture
def problem_set(teacher, set_for):
    return set_for(teacher.user)


@pytest.fixture
def passage(problem_set):
    """Adds question 6, with three blanks to write in. Ask for it before the assignment."""
    Idiom.objects.bulk_create([Idiom(text=idiom) for [idiom] in PASSAGE_KEY], ignore_conflicts=True)
    return problem_set.problems.create(position=5, content={"text": PASSAGE}, key=PASSAGE_KEY)


@pytest.fixture
def exam_form(classroom):
    return lambda **fields: {
        "classroom": classroom.pk,
        "title": "期中测验",
        "mode": "exam",
        "deadline": "2027-03-01T12:00",
        "time_zone": "Asia/Shanghai",
        "minutes": 20,
        "shuffles": "on",
        "releases_at_deadline": "on",
        "form_token": uuid.uuid4(),
        **fields,
    }


@pytest.fixture(scope="session")
def earlier_predictions():
    """What the real model answered in an earlier test, so that it answers each question once."""
    return {}


@pytest.fixture
def assign(teacher, problem_set, exam_form, earlier_predictions):
    def make(**fields):
        for question in store_questions(problem.shape for problem in problem_set.problems.all()):
            if known := earlier_predictions.get(question.pk):
                Prediction.objects.get_or_create(
                    question=question, model_version=known["model_version"], defaults=known
                )
        response = teacher.post(url("assign", problem_set), exam_form(**fields))
        assert response.status_code == 302, response.context["form"].errors
        assignment = Assignment.objects.latest("pk")
        while assignment.items.filter(prediction=None).exists():
            assert not let_system_answer(assignment)
        for known in Prediction.objects.values("question_id", "model_version", "choice", "details"):
            earlier_predictions[known["question_id"]] = known
        return assignment

    return make


@pytest.fixture
def exam(assign):
    return assign()


@pytest.fixture
def practice(assign):
    return assign(mode="practice", title="每周练习", deadline="")


@pytest.fixture
def issue(teacher, classroom):
    """Make accounts from names; returns their slips."""

    def make(*names):
        data = {"issue": "", "names": names, "roster": "\n".join(names), "form_token": uuid.uuid4()}
        return teacher.post(url("roster", classroom), data, follow=True).context["slips"]

    return make
