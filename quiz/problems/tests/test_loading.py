from copy import deepcopy

import pytest

from quiz.idioms.loading import store_idioms
from quiz.idioms.models import Idiom
from quiz.problems.loading import store_problems
from quiz.problems.models import Problem

pytestmark = pytest.mark.usefixtures("bank")


@pytest.fixture
def edit(client_for):
    """Save an admin form as a browser would, with some fields changed."""
    staff = client_for("staff", is_staff=True, is_superuser=True)

    def save(row, **changes):
        url = f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/"
        form = staff.get(url).context["adminform"].form
        response = staff.post(url, {f.name: f.value() or "" for f in form} | changes)
        row.refresh_from_db()
        return response

    return save


def test_newer_content_updates_every_field_but_those_edited_in_the_admin(edit, sample_records):
    idioms, variants, _ = deepcopy(sample_records)
    idiom = Idiom.objects.filter(level=1).first()
    edit(idiom, definition="老师改的释义")
    idioms[idiom.text] |= {"definition": "新版释义", "english": "newer"}
    store_idioms(idioms, variants)
    idiom.refresh_from_db()
    assert (idiom.definition, idiom.english) == ("老师改的释义", "newer")


def test_an_edited_problem_keeps_its_text_and_key_together(edit, sample_records):
    problems = deepcopy(sample_records[2])
    edited, untouched = Problem.objects.filter(kind="cloze")[:2]
    key = edited.key
    edit(edited, text="老师改的____。")
    for problem in (edited, untouched):
        problems[problem.slug]["content"]["text"] = "新版的____。"
        problems[problem.slug]["key"] = (problem.key + 1) % 4
    store_problems(problems)
    assert Problem.objects.values_list("content__text", "key").get(pk=edited.pk) == ("老师改的____。", key)
    assert Problem.objects.get(pk=untouched.pk).content["text"] == "新版的____。"


def test_a_dropped_problem_is_retired_and_returns_with_its_row(sample_records):
    problems = dict(sample_records[2])
    dropped = Problem.objects.first()
    del problems[dropped.slug]
    store_problems(problems)
    assert list(Problem.objects.filter(is_retired=True)) == [dropped]
    store_problems(sample_records[2])
    assert dropped in Problem.objects.bank()


def test_a_problem_added_in_the_admin_joins_the_bank_and_survives_loading(client_for, sample_records):
    staff = client_for("staff", is_staff=True, is_superuser=True)
    form = {"text": "他【一心一意】读书。\r\n他【人山人海】地走了。", "ask": "wrong", "answer": "b"}
    staff.post("/admin/problems/problem/add/", form)
    store_problems(sample_records[2])
    added = Problem.objects.bank().get(slug=None)
    assert (added.kind, added.key, added.idiom) == ("coherence", 1, "人山人海")


@pytest.mark.parametrize("kind", ["cloze", "passage", "coherence", "combination"])
def test_saving_a_problem_unchanged_changes_nothing(edit, kind):
    problem = Problem.objects.filter(kind=kind).first()
    before = (problem.shape, problem.key, [])
    assert edit(problem).status_code == 302
    assert (problem.shape, problem.key, problem.edited_fields) == before


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"text": "没有空。"}, "No blank was found"), ({"answer": "F"}, "does not name one answer")],
)
def test_the_admin_refuses_a_problem_that_cannot_be_asked(edit, changes, cause):
    assert cause in edit(Problem.objects.filter(kind="cloze").first(), **changes).text
