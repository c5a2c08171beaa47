import pytest
from django.urls import reverse

from quiz.papers.exporting.examples import EXAMPLES
from quiz.papers.importing import read_text
from quiz.papers.tests.papers import IDIOMS, OPTION_LINE, TEXT
from quiz.problems.models import Preview, Problem, ProblemSet
from quiz.sets import urls
from quiz.sets.previews import start_preview
from quiz.system.refusals import Withheld

OPEN_TO_TEACHERS = {"sets", "new", "draw", "import", "template"}
OPEN_WHEN_SHARED = {"set", "system_score", "copy", "print", "export"}
POST_ONLY = {"hints", "discard", "take", "system_score", "copy", "move", "delete"}
ROUTES = [pattern.name for pattern in urls.urlpatterns]
OWNED = [name for name in ROUTES if name not in OPEN_TO_TEACHERS]


@pytest.fixture
def visit(teacher, problem_set):
    preview = start_preview(teacher.user, read_text(f"1．{TEXT}\n{OPTION_LINE}", IDIOMS), "期中")
    arguments = (
        {name: [] for name in OPEN_TO_TEACHERS}
        | {"template": ["docx"], "export": [problem_set.pk, "xlsx"]}
        | {name: [preview.pk] for name in ("preview", "hints", "discard", "take")}
        | {name: [preview.items.get().pk] for name in ("item", "edit_item")}
        | {name: [problem_set.problems.first().pk] for name in ("problem", "edit_problem")}
    )

    def request(client, name, method=None):
        url = reverse(f"problems:{name}", args=arguments.get(name, [problem_set.pk]))
        return getattr(client, method or ("post" if name in POST_ONLY else "get"))(url)

    return request


@pytest.mark.parametrize("name", ROUTES)
def test_only_those_who_may_teach_get_in(name, visit, client, client_for, teacher, settings):
    for outsider in (client, client_for("guest", is_guest=True)):
        assert visit(outsider, name).url.startswith(reverse("accounts:login"))
    settings.ANYONE_MAY_TEACH = False
    assert visit(teacher, name).status_code == 403
    settings.ANYONE_MAY_TEACH = True
    response = visit(teacher, name)
    assert response.status_code == 200 or response.url.startswith(reverse("problems:sets"))


@pytest.mark.parametrize("name", OWNED)
def test_another_teacher_reaches_nothing_private_and_changes_nothing_shared(name, visit, client_for):
    other = client_for("other")
    assert visit(other, name, "post").status_code == 404
    assert visit(other, name, "get").status_code == (405 if name in POST_ONLY else 404)
    ProblemSet.objects.update(is_shared=True)
    assert (visit(other, name, "post").status_code != 404) == (name in OPEN_WHEN_SHARED)
    assert Preview.objects.exists()
    assert Problem.objects.filter(problem_set__owner__username="teacher").count() == len(EXAMPLES)


def test_the_list_shows_others_sets_only_when_shared(problem_set, client_for):
    other = client_for("other")
    assert "第一单元" not in other.get(reverse("problems:sets") + "?shared").text
    ProblemSet.objects.update(is_shared=True)
    assert "第一单元" in other.get(reverse("problems:sets") + "?shared").text
    assert "第一单元" not in other.get(reverse("problems:sets")).text


def test_the_bank_cannot_be_edited_through_a_teachers_routes(bank, teacher):
    url = reverse("problems:problem", args=[Problem.objects.bank().first().pk])
    assert teacher.post(url, {"remove": ""}).status_code == 404


def withhold(user, texts):
    if any("再加一段总结" in text for text in texts):
        raise Withheld("Not during your exam.")


def test_problems_of_an_open_exam_get_no_hints_and_close_a_shared_set(visit, teacher, client_for, settings):
    other = client_for("other")
    ProblemSet.objects.update(is_shared=True)
    visit(teacher, "hints")
    assert "Hint, not a key" in visit(teacher, "preview").text
    settings.EXAM_SECRECY_CHECK = f"{__name__}.withhold"
    assert "Hint, not a key" not in visit(teacher, "preview").text
    assert {visit(other, name).status_code for name in OPEN_WHEN_SHARED} == {403}
    assert visit(teacher, "set").status_code == 200
