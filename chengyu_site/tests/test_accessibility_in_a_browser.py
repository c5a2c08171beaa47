from urllib.parse import unquote, urlsplit

import pytest
from django.urls import resolve
from playwright.sync_api import expect

from chengyu_site.tests.accessibility import barriers, too_small_for_a_phone
from quiz.practice.models import Mode

pytestmark = pytest.mark.parametrize(("locale", "scheme"), [("en", "light"), ("zh-CN", "dark")])


def answer(page):
    expect(page.locator(".question")).to_be_visible()
    if page.locator(".typed").count():
        page.locator(".typed").first.fill("天方夜谭")
    page.locator(".question button").first.click()
    expect(page.locator(".verdict")).to_be_visible()


def test_every_kind_of_question_and_its_feedback_is_accessible(new_page, locale, scheme):
    page, found = new_page(locale=locale, color_scheme=scheme), []
    for mode in Mode.values:
        page.goto("/")
        page.click(f".card[value={mode}]")
        expect(page.locator(".question")).to_be_visible()
        found += barriers(page)
        answer(page)
        found += barriers(page) + too_small_for_a_phone(page)
    page.locator("a.idiom").first.click()
    expect(page.locator("#lookup")).to_be_visible()
    found += barriers(page)
    for task, text in [("suggest", "他的技艺已经～。"), ("check", "火车画蛇添足地进站了。"), ("check", "")]:
        page.goto("/write/")
        page.fill("textarea", text)
        page.click(f"[value={task}]")
        expect(page.locator("[data-focus], .errorlist")).to_be_visible()
        found += barriers(page)
    assert found == []


def test_every_page_that_a_learner_can_reach_is_accessible(new_page, site, locale, scheme):
    page = new_page(locale=locale, color_scheme=scheme)
    page.goto("/account/register/")
    found = barriers(page)
    for name, value in [
        ("username", f"reader-{scheme}"),
        ("password1", "a good password"),
        ("password2", "a good password"),
    ]:
        page.fill(f"[name={name}]", value)
    page.click("main button")
    page.click(".card[value=coherence]")
    for _ in range(10):
        answer(page)
        page.click(".onward a")
    expect(page.locator(".figures")).to_be_visible()

    waiting, views = [page.url, f"{site.url}/account/login/"], set()
    while waiting:
        url = waiting.pop()
        view = resolve(unquote(urlsplit(url).path)).view_name
        if view not in views:
            views.add(view)
            response = page.request.get(url)
            assert response.ok, url
            if response.headers["content-type"].startswith("text/html"):
                page.goto(url)
                found += barriers(page) + too_small_for_a_phone(page)
                waiting += page.eval_on_selector_all("a[href^='/']", "links => links.map(link => link.href)")
    assert {"practice:progress", "practice:notebook", "accounts:delete", "idioms:entry", "about"} <= views
    assert found == []
