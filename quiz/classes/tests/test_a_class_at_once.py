"""Sixty pupils behind one address, on the real server and on each database."""

import re
import uuid
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import date, timedelta
from urllib.parse import urlsplit

import pytest

from chengyu_site.tests.servers import Site
from chengyu_site.tests.visitors import Visitor

PUPILS, QUESTIONS = 60, 2


@pytest.fixture(params=["sqlite", "postgresql"])
def school(request, tmp_path):
    if request.param == "sqlite":
        site = request.getfixturevalue("own_site")
    else:
        site = Site(tmp_path, DATABASE_URL=request.getfixturevalue("postgres").new_database())
    with site.serving():
        yield site


def twice(visitor, path, data=None):
    """As a double click sends it."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda _: visitor.post(path, data, allow_redirects=False), range(2)))


def last_number(reply):
    return re.findall(r"\d+", urlsplit(reply.url).path)[-1]


def test_a_class_sits_an_exam_together_while_its_key_is_corrected(school):
    teacher = Visitor(school).register("teacher")
    classroom = last_number(teacher.post("/classes/new/", {"name": "一班"}))
    roster = {"issue": "", "names": ["张伟"] * PUPILS, "roster": "张伟", "form_token": uuid.uuid4()}
    [address] = {
        reply.headers["Location"] for reply in twice(teacher, f"/classes/{classroom}/roster/", roster)
    }
    slips = re.findall(r"<dd>(\w+)</dd>\s*<dt>Password</dt><dd>(\w+)</dd>", teacher.get(address).text)
    assert len(slips) == school.count("classes_member") == PUPILS

    drawn = teacher.post("/sets/draw/", {"title": "测验", "kind": "cloze", "count": QUESTIONS})
    form = {"classroom": classroom, "title": "测验", "mode": "exam", "time_zone": "UTC", "shuffles": "on"}
    form |= {"deadline": f"{date.today() + timedelta(days=2)}T12:00", "form_token": uuid.uuid4()}
    [report] = {r.headers["Location"] for r in twice(teacher, f"/classes/assign/{last_number(drawn)}/", form)}
    exam = report.removesuffix("report/")

    def sit(slip):
        pupil, login = Visitor(school), {"username": slip[0], "password": slip[1]}
        replies = [
            pupil.post("/account/login/", login, allow_redirects=False),
            *twice(pupil, f"{exam}start/"),
        ]
        for position in range(1, QUESTIONS + 1):
            replies += twice(pupil, f"{exam}questions/{position}/", {"choice": 0})
        return {reply.status_code for reply in [*replies, *twice(pupil, f"{exam}hand-in/")]}

    with ThreadPoolExecutor(PUPILS) as pool:
        sittings, key = [pool.submit(sit, slip) for slip in slips], 0
        while wait(sittings, timeout=0.5).not_done:
            key = (key + 1) % 4
            assert teacher.post(f"{report}1/", {"key": key}, allow_redirects=False).status_code == 302
    assert all(sitting.result() == {302} for sitting in sittings)
    assert school.count("classes_attempt WHERE submitted_at IS NOT NULL") == PUPILS
    marks = school.query(
        'SELECT choice, "key", correct FROM classes_response JOIN classes_item i ON i.id = item_id'
    )
    assert len(marks) == PUPILS * QUESTIONS
    assert all((choice == key) == correct for choice, key, correct in marks)
