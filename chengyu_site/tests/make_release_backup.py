"""Store a small database and the exports of this release, which every later one must open. Run it once:

    pytest chengyu_site/tests/make_release_backup.py

Its people are made up. Beside the backup it writes how to log in, and what the guest should find.
"""

import json
import tomllib
import uuid
import zipfile
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from chengyu_site.database.backups import back_up
from chengyu_site.tests.database_fixtures import PASSWORD
from chengyu_site.tests.servers import ROOT
from quiz.classes.assigning import release_results, set_assignment
from quiz.classes.logins import issue_logins
from quiz.classes.models import Assignment
from quiz.classes.system_answers import let_system_answer
from quiz.idioms.models import Idiom
from quiz.papers.exporting import to_excel, to_json_lines, to_word
from quiz.papers.exporting.examples import EXAMPLES
from quiz.practice.models import Mode
from quiz.practice.tests.playing import answer, play, start, steps
from quiz.problems.models import ProblemSet

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
FOLDER = ROOT / "chengyu_site" / "tests" / "releases"
PAPER = """1．文章已经很完整，再加一段就是____了。
A．画蛇添足 B．守株待兔
答案：A
2．他不肯努力，只想____。
答案：守株待兔"""


@pytest.fixture
def real_passwords(quick_and_isolated, settings):
    settings.PASSWORD_HASHERS = ["quiz.accounts.passwords.Hasher"]
    settings.SECRET_KEY = "the key of a stored test database, which guards nothing"


def test_store_this_release(real_passwords, transactional_db, bank, client_for):
    guest = Client()
    for mode in Mode:
        answer(guest, steps(start(guest, mode))[0], right=False)
    reported = steps(play(guest, right=7))[0]
    guest.post(f"{reported.get_absolute_url()}report/", {"reason": "other", "comment": "也可以选 B"})
    edited = Idiom.objects.get(text=reported.problem.idiom)
    guest.post(f"/list/{edited.pk}/", {"listed": "1"})

    teacher = client_for("teacher", is_staff=True, is_superuser=True)
    change = f"/admin/idioms/idiom/{edited.pk}/change/"
    form = teacher.get(change).context["adminform"].form
    fields = {field.name: field.value() for field in form if field.value() is not None}
    assert teacher.post(change, fields | {"definition": "管理员改过的释义。"}).status_code == 302
    teacher.post(teacher.post("/sets/import/", {"text": PAPER}).url, {"title": "第一单元"})
    teacher.post("/sets/import/", {"text": PAPER})

    classroom = teacher.user.classrooms.create(name="一班")
    problem_set, now = ProblemSet.objects.get(), timezone.now()
    [slip] = issue_logins(classroom, ["学生甲"], uuid.uuid4())
    details = {
        "time_zone": "UTC",
        "opens_at": now,
        "deadline": now + timedelta(1),
        "form_token": uuid.uuid4(),
    }
    exam = Assignment(classroom=classroom, problem_set=problem_set, title="测验", mode="exam", **details)
    set_assignment(exam, list(problem_set.problems.all()))
    pupil = Client()
    pupil.post("/account/login/", {"username": slip.username, "password": slip.password})
    url = pupil.post(f"{exam.get_absolute_url()}start/").url
    for _ in range(3):
        url = pupil.post(url, {"choice": 0, "typed": "守株待兔"}).url
    while exam.items.filter(prediction=None).exists():
        assert not let_system_answer(exam)
    release_results(exam, timezone.now())
    assert exam.attempts.get().responses.count() == 2

    assert not (FOLDER / f"{VERSION}.zip").exists(), "a release's database is never made again"
    back_up(FOLDER / f"{VERSION}.zip").chmod(0o644)
    facts = {
        "guest_session": guest.cookies["sessionid"].value,
        "logins": {"teacher": PASSWORD, slip.username: slip.password},
        "guest_export": guest.get("/account/download/").json(),
        "edited": {edited.text: "管理员改过的释义。"},
        "exam": exam.get_absolute_url(),
    }
    (FOLDER / f"{VERSION}.json").write_text(json.dumps(facts, ensure_ascii=False, indent=1) + "\n")


def test_store_this_releases_exports():
    problems = [[each.problem.to_json(), each.answer, each.explanation] for each in EXAMPLES]
    with zipfile.ZipFile(FOLDER / f"{VERSION}-exports.zip", "x", zipfile.ZIP_DEFLATED) as exports:
        exports.writestr("set.docx", to_word("练习", EXAMPLES))
        exports.writestr("set.xlsx", to_excel("练习", EXAMPLES))
        exports.writestr("set.jsonl", to_json_lines(EXAMPLES))
        exports.writestr("problems.json", json.dumps(problems, ensure_ascii=False))
