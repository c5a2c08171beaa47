"""Every route of the app, against everyone who must not reach it."""

import pytest
from django.apps import apps
from django.urls import URLResolver, reverse

from quiz.accounts.models import User
from quiz.classes import urls
from quiz.classes.models import IssuedLogin

from .papers import WRONG, sit

PUBLIC = {"home", "enter_code"}
ANY_ACCOUNT = {"join"}
ANY_TEACHER = {"new"}
PUPILS = {"assignment", "start", "question", "hand_in", "review"}
POST_ONLY = {"new", "start", "new_code", "system_progress", "accept", "explanation", "follow_up"}


def routes(patterns, parameters=()):
    for pattern in patterns:
        found = (*parameters, *pattern.pattern.converters)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, found)
        else:
            yield pattern.name, found


ROUTES = dict(routes(urls.urlpatterns))
# A new route counts as the teacher's alone until it is listed above.
TEACHERS = ROUTES.keys() - PUBLIC - ANY_ACCOUNT - ANY_TEACHER - PUPILS


@pytest.fixture
def visit(classroom, problem_set, exam, pupil, teacher):
    sit(pupil, exam, WRONG)
    IssuedLogin.objects.create(pupil=pupil.user, teacher=teacher.user, form_token=exam.form_token, position=0)
    values = {
        "classroom_id": classroom.pk,
        "member_id": pupil.member.pk,
        "assignment_id": exam.pk,
        "set_id": problem_set.pk,
        "code": classroom.join_code,
        "position": 1,
        "number": 3,
        "token": exam.form_token,
    }
    data = {"response": exam.items.get(number=3).responses.get().pk, "name": "改名", "title": "改名"}

    def request(client, name, method):
        address = reverse(f"classes:{name}", kwargs={key: values[key] for key in ROUTES[name]})
        return client.post(address, data) if method == "post" else client.get(address)

    return request


def methods(name):
    return ["post"] if name in POST_ONLY else ["get", "post"]


def stored():
    models = [User, *apps.get_app_config("classes").get_models()]
    return [list(model.objects.order_by("pk").values()) for model in models]


def test_the_lists_name_real_routes_and_each_route_has_a_name_of_its_own():
    assert ROUTES.keys() >= PUBLIC | ANY_ACCOUNT | ANY_TEACHER | PUPILS | POST_ONLY
    assert len(ROUTES) == len(list(routes(urls.urlpatterns))) and None not in ROUTES


def test_outsiders_reach_nothing_and_change_nothing(visit, client, client_for, enrol, pupil):
    guest, stranger, classmate = client_for("guest", is_guest=True), client_for("other"), enrol("同学")
    stranger.user.classrooms.create(name="别的班")
    before = stored()
    for name in sorted(ROUTES.keys() - PUBLIC):
        barred = [stranger] if name in PUPILS else [stranger, classmate, pupil] if name in TEACHERS else []
        for method in methods(name):
            for visitor in (client, guest):
                assert visit(visitor, name, method).url.startswith(reverse("accounts:login")), name
            for outsider in barred:
                assert visit(outsider, name, method).status_code == 404, name
        assert stored() == before, name


@pytest.mark.parametrize("name", sorted(TEACHERS | ANY_TEACHER))
def test_the_teacher_gets_in_unless_the_operator_restricts_teaching(name, visit, teacher, settings):
    settings.ANYONE_MAY_TEACH = False
    assert {visit(teacher, name, method).status_code for method in methods(name)} == {403}
    User.objects.filter(pk=teacher.user.pk).update(is_teacher=True)
    for method in methods(name):
        response = visit(teacher, name, method)
        assert response.status_code == 200 or response.url.startswith(reverse("classes:home"))


def test_no_get_changes_anything(visit, teacher, pupil):
    before = stored()
    for name in sorted(ROUTES):
        statuses = {visit(client, name, "get").status_code for client in (teacher, pupil)}
        assert (statuses == {405}) == (name in POST_ONLY), name
        assert stored() == before, name


@pytest.mark.parametrize("name", ["question", "hand_in", "review"])
def test_a_classmate_cannot_reach_another_pupils_attempt(name, visit, enrol, clock):
    clock.advance(days=1)
    assert visit(enrol("同学"), name, "get").status_code == 404
