"""What holds for every route, a new one too."""

import copy
import re
import uuid
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from django.db import connection, connections, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from django.utils import timezone
from django.utils.datastructures import MultiValueDict
from lxml import html

from chengyu_site.tests.database_fixtures import PASSWORD
from quiz.classes.assigning import set_assignment
from quiz.classes.members import add_members
from quiz.classes.models import Assignment
from quiz.live.tests.rooms import Room
from quiz.practice.tests.playing import answer, start, steps
from quiz.problems.models import Problem
from quiz.sets.changes import create_set

MARKUP = "<script>alert(1)</script>"
ODD_VALUES = ["a\0b", "9" * 30, "-1", "²", "长" * 300, MARKUP, ""]
LINK = re.compile(r'(?:href|action|hx-get|hx-post)="(/[^"?#]*)')
NAME = re.compile(r'<(?:input|select|textarea|button)[^>]* name="([\w-]+)"')


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        elif "(" not in route:
            yield f"/{route}"


def filled(route, value):
    return re.sub("<[^>]+>", str(value), route)


@pytest.fixture
def head(client_for):
    return client_for("head", is_superuser=True, is_staff=True)


@pytest.fixture
def pages(bank, head, client_for):
    """(client, path, text) of each kind of page that links lead to, where every name is markup."""
    round_ = start(head)
    answer(head, steps(round_)[0], right=False)
    head.post(f"{steps(round_)[0].get_absolute_url()}report/", {"reason": "other", "comment": MARKUP})
    content = {"text": f"{MARKUP}真是____。", "options": ["画蛇添足", "<b>守株</b>"]}
    problems = [Problem(content=content, key=0, explanation=MARKUP) for _ in range(2)]
    problem_set = create_set(head.user, MARKUP, problems)
    classroom, pupil = head.user.classrooms.create(name=MARKUP), client_for("pupil")
    add_members(classroom, [(pupil.user, MARKUP)])
    details = {"title": MARKUP, "time_zone": "UTC", "opens_at": timezone.now(), "form_token": uuid.uuid4()}
    assignment = set_assignment(Assignment(classroom=classroom, problem_set=problem_set, **details), problems)
    first = pupil.post(f"{assignment.get_absolute_url()}start/").url
    review = pupil.post(first, {"choice": 1}).url
    preview = head.post(
        "/sets/import/", {"text": f"1. {MARKUP}真是____。\nA. 画蛇添足 B. 守株待兔\n答案：A"}
    ).url
    revealed, voting = (Room.open(head, problem_set, title=MARKUP) for _ in range(2))
    for room in (revealed, voting):
        room.join(MARKUP, pupil)
        room.go_to("voting")
    revealed.vote(pupil, 1)
    revealed.go_to("key")
    starts = ["/", "/sets/", preview, *(step.get_absolute_url() for step in steps(round_)[:2])]
    starts += [f"/live/join/{voting.code}/", f"/live/{revealed.pk}/"]
    return [*crawl(head, starts), *crawl(pupil, [review, f"/live/{voting.pk}/play/"])]


def crawl(client, waiting):
    seen = set()
    while waiting:
        path = waiting.pop()
        if path.startswith(("/static/", "/admin/")):
            continue
        response = client.get(path)
        kind = (resolve(path).view_name, response.templates[0].name if response.templates else "")
        if kind not in seen:
            seen.add(kind)
            text = response.text if "html" in response["Content-Type"] else ""
            yield client, path, text
            known = {name for name, _ in seen} - {"practice:step"}
            links = {*LINK.findall(text), urlsplit(response.get("Location", "/")).path}
            waiting += [x for x in sorted(links) if "/static/" not in x and resolve(x).view_name not in known]


def test_markup_stays_text_on_every_page(pages):
    assert sum("&lt;script&gt;" in text for _, _, text in pages) > 15
    assert [path for _, path, text in pages if "<script>alert" in text or "<b>守株" in text] == []


def test_a_reader_of_traditional_characters_sees_no_simplified_ones(pages):
    def is_simplified(character):
        return character.encode("gb2312", "ignore") and not character.encode("big5", "ignore")

    mixed = {}
    for client, path, text in pages:
        if "<main" in text:
            page = html.fromstring(client.get(path, headers={"Accept-Language": "zh-TW"}, follow=True).text)
            # What a user typed or uploaded, and an entry's simplified form, stay as they are.
            exempt = "ancestor::textarea or ancestor::*[@lang='zh-Hans' or @class='as-written']"
            shown = page.xpath(f"//body//text()[not({exempt})]")
            mixed[path] = [
                run for run in re.findall("[一-鿿]+", " ".join(shown)) if any(map(is_simplified, run))
            ]
    assert len(mixed) > 50 and {path: runs for path, runs in mixed.items() if runs} == {}


def test_no_odd_field_is_a_server_error(pages):
    names = {name for _, _, text in pages for name in NAME.findall(text)} | {"page", "next"}
    assert len(pages) > 50 and len(names) > 30
    for client, path, text in pages:
        # A page that only takes a form does not show its fields.
        fields = {*NAME.findall(text), "page", "next"} if "<main" in text else names
        cookies = client.cookies
        for value in ODD_VALUES:
            for method in ("get", "post"):
                with transaction.atomic():
                    # A form may log out; the rollback brings back the session, and this its cookie.
                    client.cookies = copy.deepcopy(cookies)
                    response = getattr(client, method)(path, dict.fromkeys(fields, value))
                    transaction.set_rollback(True)
                assert response.status_code < 500, (path, value)
                is_page = "html" in response.get("Content-Type", "")
                assert not is_page or "<script>alert" not in response.text, (path, value)
        client.cookies = cookies
        assert client.get("/account/password/").status_code == 200, "the user is still logged in"


def test_no_odd_address_is_a_server_error(head):
    for route in routes():
        for value in ("%00", "9" * 30, 2**63 - 1, 0) if "<" in route else ():
            assert head.get(filled(route, value)).status_code < 500, (route, value)


def test_every_form_needs_its_token(head):
    client = Client(enforce_csrf_checks=True)
    client.force_login(head.user)
    paths = [filled(route, 1) for route in routes()]
    assert len(paths) > 100
    assert [path for path in paths if client.post(path).status_code != 403] == []


def forms_on(path, text):
    """(address, fields) for each button of each form, filled in so that most are accepted."""
    for form in html.fromstring(text).xpath("//form[@method='post']") if text else ():
        fields = MultiValueDict()
        for name, value in form.form_values():
            fields.appendlist(name, value)
        for field in form.xpath(".//*[@required or @type='password']"):
            if not fields.get(field.name):
                fields[field.name] = {"password": PASSWORD, "checkbox": "on"}.get(
                    field.get("type"), "画蛇添足"
                )
        for button in form.iter("button"):
            pressed = {button.get("name"): button.get("value", "")} if button.get("name") else {}
            yield button.get("formaction") or form.action or path, dict(fields.lists()) | pressed


def stored():
    with connection.cursor() as cursor:
        # A round draws its questions at random, and these two tables hold each only once.
        tables = {*connection.introspection.table_names()} - {"problems_question", "problems_prediction"}
        cursor.execute("SELECT " + ", ".join(f"(SELECT COUNT(*) FROM {table})" for table in tables))
        return dict(zip(tables, cursor.fetchone(), strict=True))


def test_every_form_is_safe_to_send_twice(pages):
    # Threads see this test's rows only through its connection, on which PostgreSQL's lock stops nobody.
    database, at_once = connections["default"], 2 if connection.vendor == "sqlite" else 1

    def send(cookies, address, fields):
        connections["default"] = database
        browser = Client(enforce_csrf_checks=True)
        browser.cookies = copy.deepcopy(cookies)
        return browser.post(address, fields), browser.cookies

    visitor = Client()
    open_to_all = [(visitor, p, visitor.get(p).text) for p in ("/", "/account/login/", "/account/register/")]
    forms = {
        (client, resolve(urlsplit(address).path).view_name, *fields): (client.cookies, address, fields)
        for client, path, text in [*pages, *open_to_all]
        for address, fields in forms_on(path, text)
    }
    changed = 0
    database.inc_thread_sharing()
    with ThreadPoolExecutor(2) as pool:
        for cookies, *form in forms.values():
            with transaction.atomic():
                before = stored()
                send(cookies, *form)
                once = stored()
                transaction.set_rollback(True)
            changed += {name for name in once if once[name] != before[name]} > {"accounts_receipt"}
            with transaction.atomic():
                is_guarded = not hasattr(resolve(urlsplit(form[0]).path).func, "is_idempotent")
                sent = [pool.submit(send, cookies, *form) for _ in range(at_once if is_guarded else 1)]
                replies, [cookies_after, *_] = zip(*(each.result() for each in sent), strict=True)
                replies += tuple(send(each, *form)[0] for each in (cookies, cookies_after))
                assert len({(reply.status_code, reply.get("Location")) for reply in replies}) == 1, form
                assert replies[0].status_code < 400 and stored() == once, form
                assert not is_guarded or len({reply.cookies.output() for reply in replies}) == 1, form
                transaction.set_rollback(True)
    database.dec_thread_sharing()
    assert len(forms) > 40 and changed > 15
